/* The voxflow program: finds the command and runs it. */
#include "cli/cli.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(cli_call *call);
    const char *summary;
} commands[] = {
    {"perm", cli_perm, "permeability and tortuosity of a 3D image"},
    {"generate", cli_generate, "make a sample to try"},
    {"bench", cli_bench, "measure the solver's speed against the hardware's limit"},
    {"peak", cli_peak, "measure a device's arithmetic, memory and transfer rates"},
    {"devices", cli_devices, "list the devices that work, and why the rest do not"},
    {"selftest", cli_selftest, "check every device against known flows"},
};

static void print_overview(FILE *stream)
{
    fputs("voxflow: lattice Boltzmann flow through 3D images\n\n"
          "Usage: voxflow COMMAND [options]\n\n",
          stream);
    for (size_t i = 0; i < CLI_COUNT(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i].name, commands[i].summary);
    fputs("\nExample: voxflow perm berea.tif --pore 0 --voxel 5.345um\n"
          "`voxflow COMMAND --help` lists a command's options.\n",
          stream);
}

static int run(vf_context *context, int argc, char **argv)
{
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
            return commands[i].run(
                &(cli_call){.context = context, .argc = argc - 2, .argv = argv + 2});
    cli_complain("'%s' is not a command; `voxflow --help` lists them", word);
    return vf_status_exit_code(VF_BAD_INPUT);
}

int main(int argc, char **argv)
{
    vf_context *context = vf_context_create();
    if (!context) {
        cli_complain("not enough memory to start");
        return vf_status_exit_code(VF_NO_MEMORY);
    }
    int status = run(context, argc, argv);
    vf_context_free(context);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_complain("cannot write the results: %s", strerror(errno));
        status = vf_status_exit_code(VF_DISK_FAILURE);
    }
    return status;
}
