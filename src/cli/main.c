/* The voxflow program: finds the command and runs it. */
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name;
    int (*run)(cli_call *call);
    const char *summary;
    bool shares_work; /* Set if all ranks take part. Otherwise only the first runs it. */
} commands[] = {
    {"core", cli_core, "a whole core analysis of a scan, as one report", true},
    {"perm", cli_perm, "permeability and hydraulic tortuosity of a 3D image", true},
    {"conduct", cli_conduct, "effective conductivity and tortuosity factor of a 3D image", true},
    {"pores", cli_pores, "porosity, surface, connectivity and pore sizes", false},
    {"drain", cli_drain, "capillary pressure and relative permeability", true},
    {"flood", cli_flood, "two fluids in motion: Pc, kr or a displacement", true},
    {"disperse", cli_disperse, "a solute's breakthrough and dispersion", true},
    {"run", cli_run, "any flow that a case file describes", true},
    {"tunnel", cli_tunnel, "drag and lift of a mesh in a wind tunnel", true},
    {"info", cli_info, "what an image or a mesh holds", false},
    {"rev", cli_rev, "permeability of sub-cubes: is the sample representative?", true},
    {"generate", cli_generate, "make a sample to try", false},
    {"bench", cli_bench, "measure the solver's speed against the hardware's limit", true},
    {"peak", cli_peak, "measure a device's arithmetic, memory and transfer rates", false},
    {"devices", cli_devices, "list the devices that work, and why the rest do not", false},
    {"selftest", cli_selftest, "check every device against known flows", false},
};

static void print_overview(FILE *stream)
{
    fputs("voxflow: lattice Boltzmann flow through 3D images and around meshes\n\n"
          "Usage: voxflow COMMAND [options]\n\n",
          stream);
    for (size_t i = 0; i < CLI_COUNT(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\nExample: voxflow perm berea.tif --pore 0 --voxel 5.345um\n"
          "`voxflow COMMAND --help` lists a command's options.\n",
          stream);
}

/* This comes before the words are parsed, so that only one rank complains about them. */
static vf_status join_ranks(vf_context *context, int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcmp(argv[i], "--no-mpi") == 0)
            return VF_OK;
    const vf_status status = vf_context_join_ranks(context);
    if (vf_context_rank(context) > 0)
        cli_console_mute();
    return status;
}

static int run_command(int (*command)(cli_call *call), vf_context *context, int argc, char **argv)
{
    cli_call call = {.context = context, .argc = argc, .argv = argv};
    const int status = command(&call);
    cli_study_release(&call);
    return status;
}

static int run(vf_context *context, int argc, char **argv)
{
    const vf_status joined = join_ranks(context, argc, argv);
    if (joined != VF_OK)
        return cli_finish(context, joined);
    const char *word = argv[1];
    if (argc == 1) {
        print_overview(stderr);
        return vf_status_exit_code(VF_BAD_INPUT);
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_overview(stdout);
        return 0;
    }
    if (strcmp(word, "--version") == 0) {
        printf("voxflow %s\n", vf_version());
        return 0;
    }
    for (size_t i = 0; i < CLI_COUNT(commands); i++)
        if (strcmp(word, commands[i].name) == 0)
            return commands[i].shares_work || vf_context_rank(context) == 0
                       ? run_command(commands[i].run, context, argc - 2, argv + 2)
                       : 0;
    cli_guess guess = {.typed = word};
    for (size_t i = 0; i < CLI_COUNT(commands); i++)
        cli_guess_consider(&guess, commands[i].name);
    if (guess.best)
        cli_complain("'%s' is not a command; did you mean %s?", word, guess.best);
    else
        cli_complain("'%s' is not a command; `voxflow --help` lists them", word);
    return vf_status_exit_code(VF_BAD_INPUT);
}

/* A file would take the number of a closed stream, and receive what is printed there. The stand-in
 * is only for reading, so results that are printed to it still count as lost. */
static bool fill_closed_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != descriptor)
            return cli_complain("cannot open /dev/null: %s", strerror(errno));
    return true;
}

/* The Python package calls this in place of main(), with an opener of its own. */
VF_API int vf_command_main(int argc, char **argv, vf_opener opener);

int vf_command_main(int argc, char **argv, vf_opener opener)
{
    if (!fill_closed_streams())
        return vf_status_exit_code(VF_DISK_FAILURE);
    vf_context *context = vf_context_create();
    if (!context) {
        cli_complain("not enough memory to start");
        return vf_status_exit_code(VF_NO_MEMORY);
    }
    vf_context_set_opener(context, opener);
    const int status = run(context, argc, argv);
    const bool is_written = fflush(stdout) == 0 && !ferror(stdout);
    if (!is_written) {
        cli_console_end_if_unread();
        cli_complain("cannot write the results: %s", strerror(errno));
    }
    vf_context_free(context); /* The other ranks wait here, so nothing printed is cut off. */
    return is_written ? status : vf_status_exit_code(VF_DISK_FAILURE);
}

int main(int argc, char **argv)
{
    return vf_command_main(argc, argv, NULL);
}
