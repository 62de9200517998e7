/* The devices that a benchmark compares: one for each back end that the context names. */
#ifndef VF_STUDIES_LINEUP_H
#define VF_STUDIES_LINEUP_H

#include "backends/device.h"

#define VF_MAX_LINEUP 8

typedef struct {
    vf_device devices[VF_MAX_LINEUP];
    int count;
} vf_lineup;

/* "all" is every tuned back end that works, with a note for each of the others. The caller closes
 * the line-up, after a failure too. */
vf_status vf_lineup_open(vf_context *context, vf_precision precision, vf_lineup *lineup);
/* Fails, saying so, if none of them has the precision. */
vf_status vf_lineup_check_precision(const vf_lineup *lineup, vf_precision precision);
void vf_lineup_close(vf_lineup *lineup);

/* Refuses a time for each figure that is negative or absurd. */
vf_status vf_lineup_check_seconds(vf_context *context, double seconds);

#endif
