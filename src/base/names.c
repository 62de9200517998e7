/* The version, and the names of the public enumerations. */
#include "base/context.h"

#define STATUS_TEXT(code, exit_status, text) [code] = (text),
#define STATUS_EXIT(code, exit_status, text) [code] = (exit_status),
#define NAME_IN(names, value) ((size_t)(value) < VF_COUNT(names) ? (names)[value] : NULL)

const char *vf_version(void)
{
    return VF_VERSION;
}

const char *vf_status_text(vf_status status)
{
    static const char *const names[] = {VF_STATUS_LIST(STATUS_TEXT)};
    return NAME_IN(names, status);
}

int vf_status_exit_code(vf_status status)
{
    static const int codes[] = {VF_STATUS_LIST(STATUS_EXIT)};
    return (size_t)status < VF_COUNT(codes) ? codes[status] : 1;
}

const char *vf_precision_name(vf_precision precision)
{
    static const char *const names[] = {"default", "f32", "f64", "f16"};
    return NAME_IN(names, precision);
}

const char *vf_ends_name(vf_ends ends)
{
    static const char *const names[] = {"mirror", "periodic"};
    return NAME_IN(names, ends);
}

const char *vf_sides_name(vf_sides sides)
{
    static const char *const names[] = {"wall", "slip", "periodic"};
    return NAME_IN(names, sides);
}

const char *vf_solver_name(vf_solver_kind solver)
{
    static const char *const names[] = {"accelerated", "plain"};
    return NAME_IN(names, solver);
}
