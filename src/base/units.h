/* Physical units. Lengths are read by vf_length_parse() in the public API. */
#ifndef VF_BASE_UNITS_H
#define VF_BASE_UNITS_H

#define VF_M2_PER_MILLIDARCY 9.869233e-16

#endif
