/* The folder of --out holds one run's results, and a file is replaced with a word. */
#include "support/jobs.h"

#define FILES_OF_Y                                                                                 \
    "flow_y.json paths_y_3d.png pressure_y_xy.png pressure_y_xz.png pressure_y_yz.png "            \
    "report.html result.json "                                                                     \
    "speed_y_xy.png speed_y_xz.png speed_y_yz.png "
#define BATCH(images) "voxflow perm " images " --size 12x10x8 --pore 0 --axis x" ONE_THREAD

static void perm_leaves_nothing_of_an_earlier_run(void **state)
{
    assert_succeeds(PERM
                    "--out a; touch a/flow_z.vti.part a/report.html.4711.part a/.voxflow-lock");
    assert_contains(assert_succeeds(PERM "--out a --axis y --no-fields").err,
                    "earlier files from a");
    assert_string_equal(listing("a"), FILES_OF_Y);
    assert_succeeds(PERM "--out a --axis x; " REV "--out a");
    assert_string_equal(listing("a"), "plot.svg report.html results.csv results.json ");
    assert_succeeds(PERM "--out a --axis y --no-fields");
    assert_string_equal(listing("a"), FILES_OF_Y);
}

static void files_that_voxflow_did_not_write_stay(void **state)
{
    const char *names =
        "velocity_x.npy flow_z.vti flow_z.json history.csv results.csv plot.svg "
        "speed.png flow.vti case.yaml profile_lab.csv notes.part frames/speed_a.png";
    assert_succeeds("mkdir -p b/frames; cd b; for f in %s; do echo time, >$f; done", names);
    assert_succeeds(PERM "--axis x --out b/1-x; " PERM "--axis y --out b; " PERM
                         "--axis y --out b");
    assert_succeeds("cd b; ls %s 1-x/flow_x.vti", names);
}

static void a_refused_run_leaves_the_folder_as_it_was(void **state)
{
    assert_succeeds(PERM "--out c --axis x; cp -r c c0");
    check_refusal(PERM "--out c --pore 0:1 --sides periodic --ends periodic", 2, "all pore");
    check_refusal(REV "--out c --cubes 99", 2, "--cubes has 99");
    const outcome run = shell(BATCH("none.raw gone.raw") "--out c");
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "c still holds an earlier run's files");
    assert_succeeds("diff -r c c0");
    assert_succeeds(BATCH("none.raw gone.raw") "--out empty; grep gone.raw empty/results.csv");
}

static void a_resumed_study_keeps_only_its_own_axes(void **state)
{
    assert_succeeds(PERM
                    "--axis x --checkpoint d.vfc --out d; " PERM
                    "--axis z --sides slip --out other; cp other/*_z* d; cp d/flow_x.vti kept");
    assert_contains(assert_succeeds(PERM "--axis x --resume d.vfc --out d").err, "already done");
    assert_succeeds("cmp kept d/flow_x.vti");
    assert_null(strstr(listing("d"), "_z"));
}

static void a_batch_replaces_the_folders_of_an_earlier_one(void **state)
{
    assert_succeeds("for n in p q r; do cp " PACK " $n.raw; done;" BATCH(
        "p.raw q.raw r.raw") "--out e;"
                             "touch e/3-r.raw/mine;" BATCH("p.raw") "--out e/4-p");
    assert_succeeds(BATCH("p.raw r.raw") "--out e --no-fields");
    assert_string_equal(
        listing("e"), "1-p.raw 2-r.raw 3-r.raw 4-p plot.svg report.html results.csv results.json ");
    assert_string_equal(listing("e/3-r.raw"), "mine ");
    assert_succeeds("ls e/4-p/flow_x.vti e/1-p.raw/flow_x.json && test ! -e e/1-p.raw/flow_x.vti");
}

/* The first run is killed, so the last shows that its locks went with it. */
static void a_second_run_is_refused_at_its_start(void **state)
{
    static const char *const seconds[] = {
        PERM "--out f/",
        PERM "--checkpoint ./f.vfc",
        PERM "--checkpoint link --resume f.vfc",
        PERM "--batch --out f",
        REV "--out f",
        RUN "--out f",
        RUN "--checkpoint f.vfc",
        "voxflow info " PACK " --out f",
        "voxflow bench --size 32 --seconds 0.01 --out f --backend cpu"};
    for (size_t i = 0; i < COUNT(seconds); i++) {
        const outcome run = shell(
            "ln -sf f.vfc link; rm -f f.vfc;" STARTED(
                ENDLESS_PERM
                "--out f --checkpoint f.vfc") "%s; status=$?; kill -KILL $!; wait; exit $status",
            seconds[i]);
        assert_int_equal(run.status, 4);
        assert_contains(run.err, "another run is writing it");
        assert_null(strstr(run.err, "solving on"));
    }
    assert_succeeds(PERM "--axis x --out f --checkpoint f.vfc --resume f.vfc");
    assert_string_equal(shell("find . -name '*voxflow-lock'").out, "");
}

static void generate_says_what_it_replaces_and_takes_over_a_draft(void **state)
{
    const char *generate = "voxflow generate spheres --size 10 --radius 2 -o g/a.raw";
    assert_null(strstr(assert_succeeds("mkdir g; %s", generate).err, "replaced"));
    const outcome run =
        assert_succeeds("cp g/a.raw whole; seq 9999 >g/a.raw.part; %s --quiet", generate);
    assert_contains(run.err, "replaced g/a.raw, which held 1000 bytes");
    assert_string_equal(listing("g"), "a.raw ");
    assert_succeeds("cmp g/a.raw whole && sh -c 'touch g/a.raw.$$.part; exec %s'", generate);
}

#define FILMED                                                                                     \
    RUN "--set 'output={frames: 1, fields: 1, mean_field: true}' --set time.average_from=1 "
#define PLAIN_FLOW "history.csv pressure.png report.html result.json speed.png vorticity.png "

static void a_flow_leaves_nothing_of_an_earlier_run(void **state)
{
    assert_succeeds(PERM "--axis x --out h; " FILMED
                         "--out h --set 'profiles={mid: {from: [0.5, 0.1], to: [0.5, 0.9]}}' && ls "
                         "h/profile_mid.csv h/mean.vti h/flow.pvd && cp -r h h0");
    check_refusal(FILMED "--out h --set 'initial.pressure=log(x - 0.5)'", 2, "not finite");
    check_refusal(FILMED "--out h --resume cavity.yaml", 2, "not a voxflow checkpoint");
    assert_succeeds("diff -r h h0 && " RUN "--out h --set time.end=2 --set output.frames=1");
    assert_string_equal(listing("h/frames"),
                        "speed_00000.png speed_00001.png speed_00002.png vorticity_00000.png "
                        "vorticity_00001.png vorticity_00002.png ");
    assert_contains(assert_succeeds(RUN "--out h --preview && ls h/frames/speed_00002.png").err,
                    "which a preview does not remove");
    assert_succeeds(RUN "--out h");
    assert_string_equal(listing("h"), PLAIN_FLOW);
    assert_succeeds(PERM "--axis y --no-fields --out h");
    assert_string_equal(listing("h"), FILES_OF_Y);
}

static void a_resumed_flow_keeps_its_series_up_to_the_checkpoint(void **state)
{
    assert_succeeds(
        FILMED
        "--out i --set time.end=2 --checkpoint i.vfc && cp i/fields/flow_00001.vti one &&" FILMED
        "--out i --resume i.vfc --set time.end=5 &&" FILMED
        "--out i --resume i.vfc --set time.end=3 && cmp one i/fields/flow_00001.vti");
    assert_string_equal(listing("i/fields"),
                        "flow_00000.vti flow_00001.vti flow_00002.vti flow_00003.vti ");
    assert_string_equal(
        shell(FILMED "--out i --resume i.vfc --set time.end=2 >&2; grep -c DataSet i/flow.pvd").out,
        "3\n");
    assert_succeeds(FILMED "--out j --set fluid.viscosity=0.04 && " FILMED
                           "--out j --resume i.vfc --set time.end=3");
    assert_string_equal(listing("j/fields"), "flow_00003.vti ");
}

static void a_tunnels_case_stays_if_it_is_run_or_edited(void **state)
{
    static const char mesh[] =
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    file_write("body.obj", mesh, strlen(mesh));
    assert_succeeds(
        "voxflow tunnel body.obj --re 20 --cells 8 --preview --out k" ONE_THREAD
        "&& cp -r k edited && cp -r k used && echo '# mine' >>edited/case.yaml &&" RUN
        "--out k &&" RUN
        "--out edited && voxflow run used/case.yaml --out used --set time.end=0.05" ONE_THREAD
        "&& ls edited/case.yaml used/case.yaml");
    assert_string_equal(listing("k"), PLAIN_FLOW);
    assert_succeeds("voxflow info body.obj --out look && voxflow info " PACK " --out look");
    assert_string_equal(listing("look"), "info.json slices.png ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perm_leaves_nothing_of_an_earlier_run),
        cmocka_unit_test(files_that_voxflow_did_not_write_stay),
        cmocka_unit_test(a_refused_run_leaves_the_folder_as_it_was),
        cmocka_unit_test(a_resumed_study_keeps_only_its_own_axes),
        cmocka_unit_test(a_batch_replaces_the_folders_of_an_earlier_one),
        cmocka_unit_test(a_flow_leaves_nothing_of_an_earlier_run),
        cmocka_unit_test(a_resumed_flow_keeps_its_series_up_to_the_checkpoint),
        cmocka_unit_test(a_tunnels_case_stays_if_it_is_run_or_edited),
        cmocka_unit_test(a_second_run_is_refused_at_its_start),
        cmocka_unit_test(generate_says_what_it_replaces_and_takes_over_a_draft),
    };
    return cmocka_run_group_tests(tests, jobs_enter, scratch_leave);
}
