/* A domain's tables and its aggregates, against what each voxel's own links give. */
#include "domain/aggregates.h"
#include "kernels/lattice/links.h"
#include "support/depths.h"

static vf_context *context;

static const int64_t sizes[][3] = {{130, 6, 5}, {13, 12, 11}, {64, 21, 1}, {1, 14, 12},
                                   {6, 19, 30}, {2, 2, 1},    {300, 5, 3}};

static vf_part numbered_part(unsigned i)
{
    static const double porosities[] = {0.15, 0.5, 0.8, 0.97, 0.999};
    const int64_t *n = sizes[i % COUNT(sizes)];
    const sample s = sample_random(n[0], n[1], n[2], porosities[i % COUNT(porosities)], i);
    const vf_part part = part_of(context, s);
    free(s.voxels);
    return part;
}

static vf_box numbered_box(unsigned i)
{
    return (vf_box){.face = {(vf_face)(i % 4), (vf_face)(i / 4 % 4), (vf_face)(i / 16 % 4)}};
}

/* Returns the wall weight of the cell's links. */
static int check_links(const vf_domain *domain, const position at)
{
    const vf_arguments tables = vf_domain_links(domain);
    const uint32_t own = vf_cells_at(&domain->numbers, at);
    uint32_t slot[VF_Q];
    vf_links_unpack(&tables, vf_links_load(&tables, own), own, slot);
    int weight = 0;
    for (int q = 1; q < VF_Q; q++) {
        const vf_hop hop = vf_box_follow(&domain->box, &domain->pores->mask, at, q);
        assert_int_equal(slot[q], hop.open && !hop.reflected
                                      ? vf_first_slot(q, domain->stride) +
                                            vf_cells_at(&domain->numbers, hop.to)
                                      : vf_first_slot(vf_opposite(q), domain->stride) + own);
        weight += hop.open ? 0 : vf_wall_weight(q);
    }
    return weight;
}

static void links_lead_where_the_box_sends_them(void **state)
{
    const sample roomy = sample_random(400, 20, 20, 0.9999, 1);
    int with_escapes = 0, sparse = 0;
    for (unsigned i = 0; i < 192; i++) {
        vf_part pores = i % 67 == 21 ? part_of(context, roomy) : numbered_part(i);
        vf_box box = numbered_box(i);
        box.loops_back = i >= 128;
        vf_domain domain;
        assert_ok(vf_domain_build(context, &pores, &box, &domain));
        double weight = 0;
        EACH_VOXEL(pores.own, x, y, z)
            if (vf_mask_get(&pores.mask, (int64_t[]){x, y, z}))
                weight += check_links(&domain, (int64_t[]){x, y, z});
        assert_true(box.loops_back || domain.wall_area == weight / VF_WALL_WEIGHT_PER_FACE);
        with_escapes += domain.escape_count > 0;
        sparse += domain.coded_cells < domain.padded_cells;
        vf_domain_free(&domain);
        vf_part_free(&pores);
    }
    free(roomy.voxels);
    assert_true(with_escapes > 10 && sparse > 1);
}

static void depths_match_a_search(void **state)
{
    check_depths_of_many_samples(context);
}

/* With barriers, even if there are none in the list, every edge is found from the link tables. */
static void edges_from_blocks_match_those_from_links(void **state)
{
    for (unsigned i = 0; i < 64; i++) {
        vf_part pores = numbered_part(i);
        vf_box box = numbered_box(i);
        const vf_barriers none = {0};
        vf_domain domains[2];
        vf_aggregates made[2];
        for (int way = 0; way < 2; way++, box.barriers = &none) {
            assert_ok(vf_domain_build(context, &pores, &box, &domains[way]));
            assert_ok(vf_aggregates_build(context, &domains[way], &made[way]));
        }
        for (uint32_t node = 0; node < made[0].network.nodes; node++) {
            double conductance[2] = {0}, edges[2] = {0};
            for (int way = 0; way < 2; way++)
                VF_EACH_EDGE(edge, &made[way].network, node) {
                    conductance[way] += edge->conductance * (1.0 + edge->node % 13);
                    edges[way] += 1.0 + edge->node;
                }
            assert_true(edges[0] == edges[1]);
            assert_true(fabs(conductance[0] - conductance[1]) <= 1e-5 * conductance[1]);
        }
        for (int way = 0; way < 2; way++) {
            vf_aggregates_free(&made[way]);
            vf_domain_free(&domains[way]);
        }
        vf_part_free(&pores);
    }
}

/* Each half of a slit 8 wide has cells at ½, 1½, 2½ and 3½ from the wall. */
static void aggregates_know_their_volume_and_depth(void **state)
{
    const sample s = sample_filled(6, 8, 4, 0);
    vf_part pores = part_of(context, s);
    vf_domain domain;
    vf_aggregates aggregates;
    const vf_box box = {.face = {VF_FACE_MIRROR, VF_FACE_WALL, VF_FACE_PERIODIC}};
    assert_ok(vf_domain_build(context, &pores, &box, &domain));
    assert_ok(vf_aggregates_build(context, &domain, &aggregates));
    assert_int_equal(aggregates.cells.count, 4);
    for (int i = 0; i < 4; i++) {
        assert_true(aggregates.volume[i] == (i % 2 ? 32 : 64));
        assert_true(aggregates.depth_squares[i] == aggregates.volume[i] * 21 / 4);
    }
    vf_aggregates_free(&aggregates);
    vf_domain_free(&domain);
    vf_part_free(&pores);
    free(s.voxels);
}

static void refining_splits_every_voxel(void **state)
{
    for (unsigned i = 0; i < 35; i++) {
        vf_part pores = numbered_part(i), finer;
        const int64_t factor = 1 + i / 7;
        assert_ok(vf_part_refine(context, &pores, factor, &finer));
        uint64_t count = 0;
        EACH_VOXEL(finer.own, x, y, z) {
            const bool is_pore =
                vf_mask_get(&pores.mask, (int64_t[]){x / factor, y / factor, z / factor});
            assert_int_equal(vf_mask_get(&finer.mask, (int64_t[]){x, y, z}), is_pore);
            count += is_pore;
        }
        assert_int_equal(vf_mask_count(context, &finer.mask), count);
        vf_part_free(&finer);
        vf_part_free(&pores);
    }
}

static void check_turn(vf_domain *turned, const vf_aggregates *shared, const vf_box *box)
{
    vf_domain fresh;
    vf_aggregates own;
    assert_ok(vf_domain_turn(context, turned, box));
    assert_ok(vf_domain_build(context, turned->pores, box, &fresh));
    assert_ok(vf_aggregates_build_for_turns(context, &fresh, 7, NULL, &own));
    assert_int_equal(turned->swap_count, fresh.swap_count);
    assert_memory_equal(turned->swaps, fresh.swaps, fresh.swap_count * sizeof *fresh.swaps);
    assert_true(turned->wall_area == fresh.wall_area);
    float *leak = malloc((own.cells.count + 1) * sizeof *leak);
    assert_ok(vf_aggregates_find_leaks(context, turned, shared, leak));
    assert_memory_equal(leak, own.network.leak, own.cells.count * sizeof *leak);
    free(leak);
    vf_aggregates_free(&own);
    vf_domain_free(&fresh);
}

static void a_turned_domain_is_like_a_new_one(void **state)
{
    int turns = 0;
    for (unsigned i = 0; i < 64; i++) {
        vf_part pores = numbered_part(i);
        const vf_box first = numbered_box(i);
        vf_domain domain;
        vf_aggregates aggregates;
        assert_ok(vf_domain_build(context, &pores, &first, &domain));
        assert_ok(vf_aggregates_build_for_turns(context, &domain, 7, NULL, &aggregates));
        vf_aggregates_free_tables(&aggregates);
        for (unsigned j = i % 3; j < 64; j += 3) {
            const vf_box box = numbered_box(j);
            vf_domain_free_tables(&domain);
            if (vf_domain_can_turn(&domain, &box)) {
                check_turn(&domain, &aggregates, &box);
                turns++;
            } else {
                assert_int_equal(vf_domain_turn(context, &domain, &box), VF_BAD_INPUT);
            }
        }
        vf_aggregates_free(&aggregates);
        vf_domain_free(&domain);
        vf_part_free(&pores);
    }
    assert_in_range(turns, 250, 450);
}

static void a_network_built_with_walls_refuses_mirrors_there(void **state)
{
    vf_part pores = numbered_part(1);
    vf_domain domain;
    vf_aggregates aggregates;
    assert_ok(vf_domain_build(context, &pores, &(vf_box){.face = {VF_FACE_MIRROR}}, &domain));
    assert_ok(vf_aggregates_build(context, &domain, &aggregates));
    assert_ok(vf_aggregates_find_leaks(context, &domain, &aggregates, aggregates.network.leak));
    assert_ok(vf_domain_turn(context, &domain, &(vf_box){.face = {[1] = VF_FACE_MIRROR}}));
    assert_int_equal(
        vf_aggregates_find_leaks(context, &domain, &aggregates, aggregates.network.leak),
        VF_BAD_INPUT);
    vf_aggregates_free(&aggregates);
    vf_domain_free(&domain);
    vf_part_free(&pores);
}

static void parts_differ_by_one_voxel_or_by_size(void **state)
{
    vf_part a = numbered_part(0), b = numbered_part(0), other = numbered_part(1);
    bool same = false;
    assert_ok(vf_part_compare(context, &a, &b, &same));
    assert_true(same);
    assert_ok(vf_part_compare(context, &a, &other, &same));
    assert_false(same);
    vf_mask_row(&b.mask, 5, 4)[2] ^= 2;
    assert_ok(vf_part_compare(context, &a, &b, &same));
    assert_false(same);
    vf_part_free(&a);
    vf_part_free(&b);
    vf_part_free(&other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(links_lead_where_the_box_sends_them),
        cmocka_unit_test(depths_match_a_search),
        cmocka_unit_test(edges_from_blocks_match_those_from_links),
        cmocka_unit_test(aggregates_know_their_volume_and_depth),
        cmocka_unit_test(refining_splits_every_voxel),
        cmocka_unit_test(a_turned_domain_is_like_a_new_one),
        cmocka_unit_test(a_network_built_with_walls_refuses_mirrors_there),
        cmocka_unit_test(parts_differ_by_one_voxel_or_by_size),
    };
    context = vf_context_create();
    if (vf_context_set_threads(context, 3) != VF_OK)
        return 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    vf_context_free(context);
    return failures;
}
