/* Turns a formula into a postfix program, and runs it. */
#include "case/formula.h"

#include "base/arena.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

/* Each level of nesting leaves at most one value waiting, so this bounds the stack too. */
enum { MAX_DEPTH = 32 };
enum { SUM = 1, PRODUCT, POWER };
enum { TIME_SAMPLES = 2000 };

/* A step without a function pushes a coordinate or else a number. */
struct vf_formula_step {
    double (*unary)(double);
    double (*binary)(double, double);
    const char *coordinate; /* This points into `coordinates`. */
    double number;
};

static const char coordinates[] = "xyzt";

static double negate(double a)
{
    return -a;
}

static double add(double a, double b)
{
    return a + b;
}

static double subtract(double a, double b)
{
    return a - b;
}

static double multiply(double a, double b)
{
    return a * b;
}

static double divide(double a, double b)
{
    return a / b;
}

static const struct {
    const char *sign;
    int rank;
    double (*apply)(double, double);
} operators[] = {{"**", POWER, pow},     {"^", POWER, pow}, {"*", PRODUCT, multiply},
                 {"/", PRODUCT, divide}, {"+", SUM, add},   {"-", SUM, subtract}};

static const struct {
    const char *name;
    vf_formula_step step;
} names[] = {{"x", {.coordinate = coordinates}},
             {"y", {.coordinate = coordinates + 1}},
             {"z", {.coordinate = coordinates + 2}},
             {"t", {.coordinate = coordinates + 3}},
             {"pi", {.number = M_PI}},
             {"sin", {.unary = sin}},
             {"cos", {.unary = cos}},
             {"tan", {.unary = tan}},
             {"exp", {.unary = exp}},
             {"log", {.unary = log}},
             {"sqrt", {.unary = sqrt}},
             {"abs", {.unary = fabs}},
             {"tanh", {.unary = tanh}},
             {"min", {.binary = fmin}},
             {"max", {.binary = fmax}},
             {"atan2", {.binary = atan2}}};

typedef struct {
    vf_context *context;
    const char *text, *at;
    /* Each step stands for at least one character, so they all fit. */
    vf_formula_step steps[VF_FORMULA_SIZE];
    int count;
} parser;

static bool take(parser *p, const char *sign)
{
    const char *start = p->at + strspn(p->at, " ");
    if (strncmp(start, sign, strlen(sign)) != 0)
        return false;
    p->at = start + strlen(sign);
    return true;
}

static vf_status lacks(const parser *p, const char *wanted)
{
    const char *at = p->at + strspn(p->at, " ");
    return *at ? VF_FAIL(p->context, VF_BAD_INPUT, "'%.80s' has '%.20s' where %s should be",
                         p->text, at, wanted)
               : VF_FAIL(p->context, VF_BAD_INPUT, "'%.80s' ends where %s should be", p->text,
                         wanted);
}

static vf_status expect(parser *p, const char *sign, const char *wanted)
{
    return take(p, sign) ? VF_OK : lacks(p, wanted);
}

static bool is_number(const vf_formula_step *step)
{
    return !step->unary && !step->binary && !step->coordinate;
}

/* Operations on constants are folded as they are appended. */
static void append(parser *p, vf_formula_step step)
{
    vf_formula_step *end = p->steps + p->count;
    if (step.unary && is_number(end - 1)) {
        end[-1].number = step.unary(end[-1].number);
    } else if (step.binary && is_number(end - 1) && is_number(end - 2)) {
        end[-2].number = step.binary(end[-2].number, end[-1].number);
        p->count--;
    } else {
        p->steps[p->count++] = step;
    }
}

static vf_status parse_atom(parser *p, vf_formula_step *step)
{
    p->at += strspn(p->at, " ");
    if (strspn(p->at, LETTERS) == 0) {
        char *end = NULL;
        step->number = strtod_l(p->at, &end, vf_plain_locale());
        if (end == p->at || strspn(p->at, DIGITS ".eE+-") < (size_t)(end - p->at))
            return lacks(p, "a number");
        p->at = end;
        return VF_OK;
    }
    const size_t length = strspn(p->at, LETTERS DIGITS);
    for (size_t i = 0; i < VF_COUNT(names); i++)
        if (strlen(names[i].name) == length && take(p, names[i].name)) {
            *step = names[i].step;
            return VF_OK;
        }
    return VF_FAIL(
        p->context, VF_BAD_INPUT,
        "'%.80s' is no number, and a formula does not know '%.*s'; it knows x, y, z, t, pi, "
        "sin, cos, tan, exp, log, sqrt, abs, tanh, min, max and atan2",
        p->text, (int)VF_MIN(length, 40), p->at);
}

/* Parses an operand, and then operators of this precedence or higher. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep */
static vf_status parse(parser *p, int rank, int depth)
{
    if (depth == MAX_DEPTH)
        return VF_FAIL(p->context, VF_BAD_INPUT, "'%.80s' is nested more than %d deep; simplify it",
                       p->text, MAX_DEPTH);
    if (take(p, "-")) {
        VF_TRY(parse(p, POWER, depth + 1));
        append(p, (vf_formula_step){.unary = negate});
    } else if (take(p, "+")) {
        VF_TRY(parse(p, POWER, depth + 1));
    } else if (take(p, "(")) {
        VF_TRY(parse(p, SUM, depth + 1));
        VF_TRY(expect(p, ")", "')'"));
    } else {
        vf_formula_step step = {0};
        VF_TRY(parse_atom(p, &step));
        const int arguments = step.binary ? 2 : step.unary != NULL;
        for (int i = 0; i < arguments; i++) {
            VF_TRY(i == 0 ? expect(p, "(", "'('") : expect(p, ",", "a second argument"));
            VF_TRY(parse(p, SUM, depth + 1));
        }
        if (arguments)
            VF_TRY(expect(p, ")", "')'"));
        append(p, step);
    }
    for (size_t i = 0; i < VF_COUNT(operators);)
        if (operators[i].rank >= rank && take(p, operators[i].sign)) {
            VF_TRY(parse(p, VF_MIN(operators[i].rank + 1, POWER), depth + 1));
            append(p, (vf_formula_step){.binary = operators[i].apply});
            i = 0;
        } else {
            i++;
        }
    return VF_OK;
}

vf_status vf_formula_take(vf_context *context, void *root, const char *text, vf_formula *formula,
                          char rest[VF_FORMULA_SIZE])
{
    char plain[VF_FORMULA_SIZE];
    *formula = (vf_formula){0};
    if (!vf_signs_simplify(text, plain, sizeof plain))
        return VF_FAIL(context, VF_BAD_INPUT, "'%.40s...' is too long; keep to 1,000 characters",
                       text);
    parser p = {context, text, .at = plain};
    VF_TRY(parse(&p, SUM, 0));
    if (*p.at == ',')
        return VF_FAIL(context, VF_BAD_INPUT,
                       "'%.80s' has a comma; give one number with a decimal point, as in 0.5",
                       text);
    /* A unit must be set off from a formula by a space, since 1/2m could be a length or its
     * inverse. */
    char *number_end = NULL;
    strtod_l(plain, &number_end, vf_plain_locale());
    if (*p.at && *p.at != ' ' && p.at != number_end)
        return lacks(&p, "an operator, or a space and a unit,");
    stpcpy(rest, p.at + strspn(p.at, " "));

    for (int i = 0; i < p.count; i++)
        if (!isfinite(p.steps[i].number))
            return VF_FAIL(context, VF_BAD_INPUT, "'%.80s' is not finite", text);
    if (p.count == 1 && is_number(p.steps)) {
        formula->constant = p.steps[0].number;
        return VF_OK;
    }
    for (int i = 0; i < p.count; i++)
        if (p.steps[i].coordinate)
            formula->varies |= *p.steps[i].coordinate == 't' ? VF_IN_TIME : VF_IN_SPACE;
    formula->steps = vf_arena_copy(context, root, p.steps, (size_t)p.count * sizeof *p.steps);
    formula->step_count = formula->steps ? p.count : 0;
    return formula->steps ? VF_OK : VF_NO_MEMORY;
}

vf_status vf_formula_parse(vf_context *context, void *root, const char *text, vf_formula *formula)
{
    char rest[VF_FORMULA_SIZE];
    VF_TRY(vf_formula_take(context, root, text, formula, rest));
    if (*rest)
        return VF_FAIL(context, VF_BAD_INPUT, "'%.80s' has '%.20s' where an operator should be",
                       text, rest);
    return VF_OK;
}

double vf_formula_when(const vf_formula *formula, const double point[3], double time)
{
    const double event[] = {point[0], point[1], point[2], time};
    double top = formula->constant, waiting[MAX_DEPTH + 1];
    int height = 0;
    for (int i = 0; i < formula->step_count; i++) {
        const vf_formula_step *step = &formula->steps[i];
        if (step->unary) {
            top = step->unary(top);
        } else if (step->binary && height > 0) {
            top = step->binary(waiting[--height], top);
        } else {
            waiting[height++] = top;
            top = step->coordinate ? event[step->coordinate - coordinates] : step->number;
        }
    }
    return top;
}

/* Each time is a golden section after the last. */
double vf_time_sample(int number, double end)
{
    return end * fmod(number * (sqrt(5) - 1) / 2, 1);
}

void vf_formula_span(const vf_formula *formula, const double point[3], double end, double range[2])
{
    for (int i = 0; i < (formula->varies & VF_IN_TIME ? TIME_SAMPLES : 1); i++) {
        const double value = vf_formula_when(formula, point, vf_time_sample(i, end));
        range[0] = isfinite(value) ? fmin(range[0], value) : range[0];
        range[1] = isfinite(value) ? fmax(range[1], value) : range[1];
    }
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Its square is the median size of the second derivative, over the root mean square. */
double vf_formula_frequency(const vf_formula *formula, const double point[3], double end)
{
    const double step = end * 1e-6;
    double bends[TIME_SAMPLES], squares = 0;
    if (!(formula->varies & VF_IN_TIME))
        return 0;
    for (int i = 0; i < TIME_SAMPLES; i++) {
        const double time = vf_time_sample(i + 1, end),
                     value = vf_formula_when(formula, point, time);
        const double bend = vf_formula_when(formula, point, time - step) - 2 * value +
                            vf_formula_when(formula, point, time + step);
        bends[i] = isfinite(bend) ? fabs(bend) / (step * step) : 0;
        squares += isfinite(bend) ? value * value / TIME_SAMPLES : 0;
    }
    qsort(bends, TIME_SAMPLES, sizeof *bends, compare);
    return squares > 0 ? vf_decimal_round(sqrt(bends[TIME_SAMPLES / 2] / sqrt(squares)), 2) : 0;
}

double vf_formula_pace(const vf_formula *formula, const double point[3], double end)
{
    const double step = end * 1e-7;
    double rates[TIME_SAMPLES], mean = 0, squares = 0;
    int count = 0;
    for (int i = 1; i <= TIME_SAMPLES; i++) {
        const double time = vf_time_sample(i, end), value = vf_formula_when(formula, point, time);
        const double rate = fabs(vf_formula_when(formula, point, time + step) - value) / step;
        if (!isfinite(rate))
            continue;
        const double change = value - mean;
        rates[count++] = rate;
        mean += change / count;
        squares += change * (value - mean);
    }
    qsort(rates, (size_t)count, sizeof *rates, compare);
    return squares > 0 ? vf_decimal_round(rates[count * 19 / 20] / sqrt(squares / count), 2) : 0;
}

double vf_formula_last_change(const vf_formula *formula, const double point[3], double end)
{
    const double last = vf_formula_when(formula, point, end);
    double range[2] = {last, last}, latest = 0;
    vf_formula_span(formula, point, end, range);
    for (int i = 0; i < TIME_SAMPLES; i++) {
        const double time = vf_time_sample(i, end);
        if (fabs(vf_formula_when(formula, point, time) - last) > 1e-3 * (range[1] - range[0]))
            latest = fmax(latest, time);
    }
    return latest;
}

/* A step is hashed by its spelling in a case, so the checksum is the same in every release. */
static uint32_t add_step(const vf_formula_step *step, uint32_t checksum)
{
    const vf_text number = vf_text_number(step->number, 9);
    const char *word = is_number(step) ? number.text : "negate";
    for (size_t i = 0; i < VF_COUNT(operators); i++)
        word = step->binary == operators[i].apply ? operators[i].sign : word;
    for (size_t i = 0; i < VF_COUNT(names) && !is_number(step); i++)
        if (step->unary == names[i].step.unary && step->binary == names[i].step.binary &&
            step->coordinate == names[i].step.coordinate)
            word = names[i].name;
    return (uint32_t)crc32_z(checksum, (const Bytef *)word, strlen(word) + 1);
}

uint32_t vf_formula_checksum(const vf_formula *formula, uint32_t checksum)
{
    for (int i = 0; i < formula->step_count; i++)
        checksum = add_step(&formula->steps[i], checksum);
    return add_step(&(vf_formula_step){.number = formula->constant}, checksum);
}
