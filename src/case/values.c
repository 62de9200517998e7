/* Reads a case's words, numbers, quantities and vectors. */
#include "base/arena.h"
#include "base/text.h"
#include "case/keys.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_NAME = 40 };

static vf_status keep(vf_reader *reader, const char *text, const char **kept)
{
    return (*kept = vf_arena_text(reader->tree->context, reader->problem, text)) ? VF_OK
                                                                                 : VF_NO_MEMORY;
}

vf_status vf_name_keep(vf_reader *reader, const vf_node *node, const char *text, const char **name)
{
    const size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    if (text[length] || length == 0 || length > MAX_NAME)
        return VF_REJECT(reader->tree, node,
                         "'%.60s' cannot be a name; use up to %d letters, digits, _ and -", text,
                         MAX_NAME);
    return keep(reader, text, name);
}

vf_status vf_read_text(vf_reader *reader, vf_node *node, const vf_key *key)
{
    VF_TRY(vf_node_expect(reader, node, VF_NODE_TEXT, "some text"));
    if (!*node->text)
        return VF_REJECT(reader->tree, node, "%s is empty; give some text",
                         vf_node_path(node).text);
    return keep(reader, node->text, key->to);
}

vf_status vf_read_choice(vf_reader *reader, vf_node *node, const vf_key *key)
{
    char wanted[160] = "one of ";
    int place = 0;
    for (const char *word = key->words; *word;) {
        const size_t length = strcspn(word, ",|");
        if (strlen(node->text) == length && strncasecmp(word, node->text, length) == 0) {
            *(int *)key->to = place;
            return VF_OK;
        }
        vf_text_append(wanted, sizeof wanted, "%.*s%s", (int)length, word,
                       word[length] ? ", " : "");
        place += word[length] == '|';
        word += length + (word[length] != '\0');
    }
    VF_TRY(vf_node_expect(reader, node, VF_NODE_TEXT, wanted));
    return VF_REJECT(reader->tree, node, "%s is '%.60s'; give %s", vf_node_path(node).text,
                     node->text, wanted);
}

vf_status vf_read_switch(vf_reader *reader, vf_node *node, const vf_key *key)
{
    int place = 0;
    VF_TRY(vf_read_choice(reader, node, &(vf_key){.to = &place, .words = key->words}));
    *(bool *)key->to = place == 1;
    return VF_OK;
}

/* A measure is a value and its unit, as they are written. */
typedef struct {
    vf_formula formula;
    char unit[VF_FORMULA_SIZE];
} measure;

static vf_status take_measure(vf_reader *reader, const vf_node *node, vf_quantity kind, measure *m)
{
    vf_context *context = reader->tree->context;
    VF_TRY(vf_node_expect(reader, node, VF_NODE_TEXT, vf_quantity_name(kind)));
    const vf_status status =
        vf_formula_take(context, reader->problem, node->text, &m->formula, m->unit);
    return status == VF_BAD_INPUT ? VF_REJECT(reader->tree, node, "in %s, %s",
                                              vf_node_path(node).text, context->message)
                                  : status;
}

static vf_status refuse_unit(vf_reader *reader, const vf_node *node, vf_quantity kind,
                             const char *unit)
{
    const char *also =
        kind == VF_KINEMATIC_VISCOSITY ? ", or with a density Pa.s, mPa.s or cP" : "";
    for (vf_quantity other = 0; other < VF_QUANTITIES; other++)
        if (vf_units_per_si(other, unit) != 0)
            return VF_REJECT(reader->tree, node, "'%.60s' is %s, but %s is %s; use %s%s",
                             node->text, vf_quantity_name(other), vf_node_path(node).text,
                             vf_quantity_name(kind), vf_quantity_units(kind), also);
    if (strchr("xyzt(", *unit) || strchr(unit, '(') || strncmp(unit, "pi", 2) == 0)
        return VF_REJECT(reader->tree, node,
                         "in %s, '%.60s' lacks an operator before '%.20s'; write * for a product",
                         vf_node_path(node).text, node->text, unit);
    return VF_REJECT(reader->tree, node, "in %s, '%.60s' has the unit '%.20s'; use %s%s",
                     vf_node_path(node).text, node->text, unit, vf_quantity_units(kind), also);
}

static vf_status convert(vf_reader *reader, const vf_node *node, vf_quantity kind, measure *m)
{
    const char *unit = !*m->unit && kind == VF_ANGLE ? "deg" : m->unit;
    if (unit != m->unit && (strstr(node->text, "pi") || strstr(node->text, "\u03c0")))
        vf_warn(reader->tree->context,
                "%s is '%.60s', which is read as degrees; add rad for radians",
                vf_node_path(node).text, node->text);
    const double per_si_unit = *unit ? vf_units_per_si(kind, unit) : 1;
    if (per_si_unit == 0)
        return refuse_unit(reader, node, kind, unit);
    const double zero = vf_unit_zero(kind, unit);
    if (per_si_unit == 1 && zero == 0)
        return VF_OK;
    if (m->formula.steps)
        return VF_REJECT(reader->tree, node, "in %s, a formula of %s gives SI values; remove '%s'",
                         vf_node_path(node).text,
                         m->formula.varies & VF_IN_SPACE ? "x, y or z" : "t", unit);
    const double value = zero + m->formula.constant / per_si_unit;
    m->formula.constant = kind == VF_ANGLE ? value : vf_decimal_round(value, 15);
    if (!isfinite(m->formula.constant))
        return VF_REJECT(reader->tree, node, "in %s, '%.60s' is not finite",
                         vf_node_path(node).text, node->text);
    return VF_OK;
}

vf_status vf_read_formula(vf_reader *reader, vf_node *node, const vf_key *key)
{
    measure m;
    VF_TRY(take_measure(reader, node, key->kind, &m));
    VF_TRY(convert(reader, node, key->kind, &m));
    const unsigned unwanted = m.formula.varies & ~key->varies;
    if (unwanted)
        return VF_REJECT(reader->tree, node, "%s is '%.60s', but must be %s, without %s",
                         vf_node_path(node).text, node->text,
                         key->varies == VF_IN_TIME ? "uniform"
                         : key->varies             ? "fixed in time"
                                                   : "a constant",
                         unwanted & VF_IN_SPACE ? "x, y or z" : "t");
    *(vf_formula *)key->to = m.formula;
    return m.formula.varies & VF_IN_TIME
               ? VF_LIST_ADD(reader->tree->context, reader->problem, timed, timed_count, m.formula)
               : VF_OK;
}

vf_status vf_read_number(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_formula formula;
    VF_TRY(vf_read_formula(reader, node, &(vf_key){.to = &formula, .kind = key->kind}));
    const double value = *(double *)key->to = formula.constant;
    char fault[80] = "";
    if (key->least && value < key->least)
        vf_text_append(fault, sizeof fault, "at least %s", vf_text_number(key->least, 9).text);
    else if (key->most && value > key->most)
        vf_text_append(fault, sizeof fault, "at most %s", vf_text_number(key->most, 9).text);
    else if (key->sign == VF_POSITIVE ? !(value > 0) : key->sign == VF_NOT_NEGATIVE && value < 0)
        vf_text_append(fault, sizeof fault, key->sign == VF_POSITIVE ? "above 0" : "0 or more");
    else if (fabs(value) > 1e50 || (key->sign == VF_POSITIVE && value < 1e-50))
        vf_text_append(fault, sizeof fault, "of a size from 1e-50 to 1e50");
    if (*fault)
        return VF_REJECT(reader->tree, node, "%s is '%.60s', but must be %s",
                         vf_node_path(node).text, node->text, fault);
    return VF_OK;
}

vf_status vf_read_count(vf_reader *reader, vf_node *node, const vf_key *key)
{
    double value = 0;
    VF_TRY(vf_read_number(reader, node,
                          &(vf_key){.to = &value,
                                    .sign = VF_POSITIVE,
                                    .least = key->least,
                                    .most = key->most ? key->most : 1e9}));
    /* A formula such as 2.2/0.0025 may miss a whole number by its rounding error. */
    if (fabs(value - round(value)) > 1e-12 * value)
        return VF_REJECT(reader->tree, node, "%s is '%.60s', but must be a whole number",
                         vf_node_path(node).text, node->text);
    *(int64_t *)key->to = llround(value);
    return VF_OK;
}

vf_status vf_read_viscosity(vf_reader *reader, vf_node *node, const vf_key *key)
{
    measure m;
    VF_TRY(take_measure(reader, node, VF_KINEMATIC_VISCOSITY, &m));
    const bool is_dynamic = vf_units_per_si(VF_DYNAMIC_VISCOSITY, m.unit) != 0;
    if (is_dynamic && !vf_node_find(node->parent, "density"))
        return VF_REJECT(reader->tree, node,
                         "'%.60s' is a dynamic viscosity, which needs fluid.density; add that, or "
                         "give a kinematic one in m2/s",
                         node->text);
    VF_TRY(vf_read_number(
        reader, node,
        &(vf_key){.to = key->to,
                  .sign = VF_POSITIVE,
                  .kind = is_dynamic ? VF_DYNAMIC_VISCOSITY : VF_KINEMATIC_VISCOSITY}));
    if (is_dynamic)
        *(double *)key->to /= reader->problem->fluid.density;
    return VF_OK;
}

static vf_status read_parts(vf_reader *reader, vf_node *node, vf_key part, size_t part_size)
{
    const bool is_flat = reader->problem->domain.is_flat;
    const char *wanted =
        is_flat ? "2 values, as in [1, 0], since the case is flat" : "3 values, as in [1, 0, 0]";
    VF_TRY(vf_node_expect(reader, node, VF_NODE_LIST, wanted));
    VF_TRY(vf_commas_check(reader, node));
    if (node->count != (is_flat ? 2 : 3))
        return VF_REJECT(reader->tree, node, "%s is a list of %d; give %s", vf_node_path(node).text,
                         node->count, wanted);
    for (vf_node *child = node->first; child; child = child->next) {
        VF_TRY(part.read(reader, child, &part));
        part.to = (char *)part.to + part_size;
    }
    return VF_OK;
}

vf_status vf_read_vector(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_key part = *key;
    part.read = vf_read_number;
    return read_parts(reader, node, part, sizeof(double));
}

vf_status vf_read_formulas(vf_reader *reader, vf_node *node, const vf_key *key)
{
    vf_key part = *key;
    part.read = vf_read_formula;
    return read_parts(reader, node, part, sizeof(vf_formula));
}
