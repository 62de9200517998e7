/* Expat, and what the readers of XML share. */
#ifndef VF_IMAGE_FORMATS_XML_H
#define VF_IMAGE_FORMATS_XML_H

#include <expat.h>
#include <string.h>

/* Returns the value of one of an element's attributes, or NULL. */
static inline const char *vf_xml_attribute(const char **attributes, const char *name)
{
    while (*attributes && strcmp(*attributes, name) != 0)
        attributes += 2;
    return *attributes ? attributes[1] : NULL;
}

#endif
