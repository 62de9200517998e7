/* What the commands share. The command line uses only the public API. */
#ifndef VF_CLI_CLI_H
#define VF_CLI_CLI_H

#include "voxflow.h"

#define CLI_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))
#define CLI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* ---- flags.c: the words of a command line ---- */

typedef struct cli_flag cli_flag;
struct cli_flag {
    const char *name;       /* The name includes its dashes. NULL ends a table. */
    const char *value_name; /* NULL for a switch. For a choice, its words: "wall|slip|periodic" */
    const char *help;
    /* Stores the value at `target`, or complains and returns false. */
    bool (*parse)(vf_context *context, const cli_flag *flag, const char *value);
    void *target;
};

/* One of a study's structs of options, which its flags fill in. */
typedef struct {
    const char *name;
    void *address;
    size_t size;
} cli_struct;
#define CLI_STRUCT(type, variable) ((cli_struct){#type, (type *){&(variable)}, sizeof(type)})

enum { CLI_STRUCTS = 5 };

typedef struct {
    const char *usage; /* The usage line is "voxflow " and then this. */
    const char *description;
    const char *examples;
    const char *study; /* The name of its table in vf_option_at(), or NULL. */
    cli_struct structs[CLI_STRUCTS];
    const cli_flag *flags;    /* The flags that no table of the library has, or NULL. */
    const char *flags_before; /* The study's flag that follows those in the help, if any does. */
    const char *operand_name; /* The name of the required word that is no flag, or NULL. */
    bool takes_many;          /* Set if there may be several such words. */
    bool computes;            /* Set if it takes --backend and --device. */
} cli_syntax;

typedef struct cli_study_flag cli_study_flag;

typedef struct {
    vf_context *context;
    int argc;
    char **argv;                 /* These are the words after the command. */
    const char *const *operands; /* Parsing moves them to the front of `argv`. */
    size_t operand_count;
    bool json;
    bool showed_help;
    cli_flag *flags; /* The study's flags and the command's own. */
    cli_study_flag *study_flags;
} cli_call;

/* Reads the command's flags and the common ones, and sets up the context. Returns false if the
 * command must not run, having printed the help or a complaint. */
bool cli_parse(cli_call *call, const cli_syntax *syntax);
/* Returns the exit status after cli_parse() has returned false. */
int cli_parse_exit(const cli_call *call);

/* ---- study.c: flags from the library's table of a study's options ---- */

/* Makes `call->flags`, or complains and returns false. */
bool cli_study_bind(cli_call *call, const cli_syntax *syntax);
/* Once the words are parsed, this points the study's structs to the lists that were given. */
void cli_study_store_lists(const cli_call *call);
/* Returns the first of a study's flags, other than --out, that the words hold. Parsing moves the
 * operands to the front, so this must come before that. */
const char *cli_study_first_flag(const cli_call *call, const char *study);
/* Opens the first operand on every rank, and gives them all the same status. */
vf_status cli_open_image(const cli_call *call, const vf_open_options *file, vf_image **image);
void cli_study_release(cli_call *call);

/* ---- values.c: parsers for cli_flag, with the type of their target ---- */

enum { CLI_MAX_RANGES = 256 };
typedef struct {
    vf_value_range ranges[CLI_MAX_RANGES];
    size_t count;
} cli_ranges;

typedef struct {
    int64_t values[CLI_MAX_RANGES];
    size_t count;
} cli_counts;

typedef struct {
    double values[CLI_MAX_RANGES];
    size_t count;
} cli_numbers;

typedef struct {
    const char *texts[CLI_MAX_RANGES];
    size_t count;
} cli_texts;

typedef bool cli_parser(vf_context *context, const cli_flag *flag, const char *value);
cli_parser cli_switch;     /* bool */
cli_parser cli_text;       /* const char * */
cli_parser cli_choice;     /* int or an enum: the word's place in value_name, from 0 */
cli_parser cli_positive;   /* double */
cli_parser cli_number;     /* double, of either sign */
cli_parser cli_speed;      /* double, in m/s */
cli_parser cli_kinematic;  /* double, in m²/s */
cli_parser cli_text_list;  /* cli_texts: the flag may be repeated */
cli_parser cli_count;      /* int64_t, from 1 */
cli_parser cli_count_list; /* cli_counts */
cli_parser cli_number_list, cli_pressure_list, cli_viscosity_list; /* cli_numbers, in SI units */
cli_parser cli_whole;                                              /* int64_t or uint64_t, from 0 */
cli_parser cli_length;                                             /* double, in metres */
cli_parser cli_viscosity;                                          /* double, in Pa·s */
cli_parser cli_gradient;                                           /* double, in Pa/m */
cli_parser cli_tension;                                            /* double, in N/m */
cli_parser cli_size;        /* int64_t[3], from N, NXxNY or NXxNYxNZ */
cli_parser cli_crop;        /* vf_crop */
cli_parser cli_values;      /* cli_ranges */
cli_parser cli_voxel_sides; /* double[3], in metres, from one length or three */
cli_parser cli_cylinder;    /* vf_cylinder */
cli_parser cli_precision;   /* vf_precision */
cli_parser cli_axis;        /* unsigned: a VF_AXIS_ bit, or 0 for all */
cli_parser cli_byte_order;  /* bool: true for big-endian */
cli_parser cli_device;      /* int */

/* ---- spelling.c ---- */

typedef struct {
    const char *typed, *best; /* `best` stays NULL unless a known word is near. */
    size_t distance;
} cli_guess;

void cli_guess_consider(cli_guess *guess, const char *known);

/* ---- flow.c: what `run` and `tunnel` share ---- */

/* Prints and frees the result, which may be NULL, and returns the exit status. */
int cli_flow_finish(const cli_call *call, const vf_run_options *options, vf_status status,
                    vf_run_result *result, void (*print)(const vf_run_result *result));

/* ---- sweep.c ---- */

#define CLI_VARY_FLAG(text)                                                                        \
    {                                                                                              \
        "--vary", "KEY=A,B,C", "run each value of a setting, for one table", cli_text, &(text)     \
    }
/* Runs and prints a sweep, and returns the exit status. `tunnel` may be NULL. */
int cli_sweep(const cli_call *call, const char *vary, const vf_tunnel_options *tunnel,
              const vf_run_options *run);

/* ---- batch.c ---- */

typedef struct {
    char text[128];
} cli_crop_text;

/* Returns the crop in the form that --crop takes. */
cli_crop_text cli_text_of_crop(const vf_crop *crop);
/* Returns "5 µm", or all three sides if they differ. */
cli_crop_text cli_text_of_voxel(const double sides[3]);
void cli_print_batch(const vf_batch_result *batch);
/* Prints the settings that every sample shares. */
void cli_print_batch_settings(const vf_batch_result *batch);

/* Gives a sample's porosity and its results along each axis, or NaN. Returns their unit. */
const char *cli_entry_values(const vf_batch_entry *entry, double *porosity, double values[3]);
/* Prints and frees the result, which may be NULL, and returns the exit status. */
int cli_batch_finish(const cli_call *call, vf_status status, vf_batch_result *result,
                     void (*print)(const vf_batch_result *result));

/* ---- summary.c ---- */

/* Prints a line with the image's name, its size and that of its voxels. */
void cli_print_heading(const char *image, const int64_t size[3], const vf_sample_summary *sample);
/* Returns "2.83 voxels (15.1 µm)". The voxel size may be NaN. */
cli_crop_text cli_text_of_radius(double voxels, double voxel_size);
/* Ends the line that gives a sample's porosity. */
void cli_print_sample(const vf_sample_summary *sample);
void cli_print_tensor(const double tensor[3][3]);
void cli_print_device(double seconds, vf_precision precision, const char *backend,
                      const char *device, int ranks);

/* ---- slices.c ---- */

void cli_print_slices(const vf_info_slice *const *slices, size_t count);

/* ---- console.c: standard error, signals and the end of a command ---- */

/* Shows the context's events on standard error, and turns the signals that would end the program
 * into a cancellation. */
void cli_console_attach(vf_context *context, bool quiet);
/* Erases the progress line. Call it before printing results. */
void cli_console_clear(void);
/* Of several ranks only the first prints; the others' failures reach it through the library. */
void cli_console_mute(void);
/* If a reader has closed its pipe, ends the program as SIGPIPE would have, without a word. */
void cli_console_end_if_unread(void);
typedef struct {
    char text[8192];
} cli_line;

/* Makes a user's text, such as a file's name, safe for a terminal. cli_warn() and cli_complain() do
 * so themselves. */
cli_line cli_shown(const char *text);
CLI_PRINTF(1) void cli_warn(const char *format, ...);
/* Prints an error and returns false. */
CLI_PRINTF(1) bool cli_complain(const char *format, ...);
/* Prints a number aligned to the right, or a dash if it is not finite. */
void cli_print_number(int width, const char *format, double value);
/* Prints and frees the JSON of a result. */
void cli_print_json(char *json);
/* Prints the context's message if `status` is a failure, and returns the exit status. */
int cli_finish(const vf_context *context, vf_status status);

/* ---- One file a command. Each returns the exit status. ---- */

int cli_perm(cli_call *call);
int cli_conduct(cli_call *call);
int cli_pores(cli_call *call);
int cli_drain(cli_call *call);
int cli_flood(cli_call *call);
int cli_disperse(cli_call *call);
int cli_core(cli_call *call);
int cli_run(cli_call *call);
int cli_tunnel(cli_call *call);
int cli_rev(cli_call *call);
int cli_info(cli_call *call);
int cli_mesh_info(const cli_call *call, const char *out_folder); /* `info` calls it for a mesh. */
int cli_generate(cli_call *call);
int cli_bench(cli_call *call);
int cli_peak(cli_call *call);
int cli_devices(cli_call *call);
int cli_selftest(cli_call *call);

#endif
