/* Finds the pores that can carry flow. The clusters inside a rank's part are the same for every
 * axis, so an axis only has to join them through the faces. */
#include "domain/connectivity.h"

#include "base/memory.h"
#include "domain/face_walk.h"
#include "domain/merge.h"
#include "image/morphology/clusters.h"

#include <math.h>
#include <stdlib.h>

/* This is one axis's union-find over the clusters. */
typedef struct {
    const vf_clusters *clusters;
    const vf_part *pores;
    const vf_box *box;
    vf_box own_box;
    int axis, last_direction;
    bool has_one_start; /* Only the sample's first cluster counts as touching the start. */
    uint32_t *parent;
    /* This counts the turns around the periodic flow axis from a cluster's parent to
     * the cluster. */
    int32_t *turns;
    uint8_t *state; /* The state of joined clusters is kept at their root. */
} forest;

/* This is not thread-safe. It adds the turns from the root to `cluster` to `*turns`. */
static uint32_t root_counting_turns(const forest *f, uint32_t cluster, int32_t *turns)
{
    for (uint32_t parent; (parent = f->parent[cluster]) != cluster; cluster = f->parent[cluster]) {
        f->turns[cluster] += f->turns[parent];
        f->parent[cluster] = f->parent[parent];
        *turns += f->turns[cluster];
    }
    return cluster;
}

typedef struct {
    uint32_t from, to;
    int32_t turns;
} passage;

/* A cluster winds around the axis if a loop in it passes the periodic face more often one way than
 * the other. Touching both faces is not enough. */
static void join(const forest *f, passage link)
{
    int32_t here = link.turns, there = 0;
    const uint32_t a = root_counting_turns(f, link.from, &here);
    const uint32_t b = root_counting_turns(f, link.to, &there);
    if (a != b) {
        f->parent[b] = a;
        f->turns[b] = here - there;
        f->state[a] |= f->state[b];
    } else if (here != there) {
        f->state[a] = VF_FLOWS;
    }
}

/* Most links repeat the one before, so the threads seldom meet. */
static void join_band(const forest *f, const bool periodic[3], int q, int64_t band)
{
    const vf_mask *mask = &f->pores->mask;
    passage last = {0};
    for (vf_face_walk walk = vf_face_walk_start(mask, periodic, q, band);
         vf_face_walk_next(&walk);) {
        const vf_hop hop = vf_box_follow(&f->own_box, mask, walk.at, q);
        if (!hop.open)
            continue;
        const passage link = {vf_clusters_at(f->clusters, walk.at),
                              vf_clusters_at(f->clusters, hop.to), hop.wraps[f->axis]};
        if ((link.from == link.to && link.turns == 0) ||
            (link.from == last.from && link.to == last.to && link.turns == last.turns))
            continue;
        last = link;
#pragma omp critical(vf_connectivity_join)
        join(f, link);
    }
}

static void mark_band(const forest *f, int end, int64_t band)
{
    const bool ends[3] = {f->axis == 0, f->axis == 1, f->axis == 2};
    const uint8_t flag = end ? VF_TOUCHES_END : VF_TOUCHES_START;
    uint32_t last = VF_NO_NODE;
    for (vf_face_walk walk = vf_face_walk_start(&f->pores->mask, ends, 2 * f->axis + 2 - end, band);
         vf_face_walk_next(&walk);) {
        const uint32_t cluster = vf_clusters_at(f->clusters, walk.at);
        if (cluster == last)
            continue;
        last = cluster;
#pragma omp atomic
        f->state[cluster] |= flag;
    }
}

static void visit_faces(const vf_context *context, const forest *f)
{
    const vf_box *box = &f->own_box;
    const int64_t bands = vf_face_bands(&f->pores->mask);
    bool periodic[3];
    for (int i = 0; i < 3; i++)
        periodic[i] = vf_box_wraps(box, i, 0) && (f->pores->own.size[i] > 1 || i == f->axis);
#pragma omp parallel for schedule(dynamic) num_threads(context->threads)
    for (int64_t band = 0; band < bands; band++)
        for (int end = 0; end < 2; end++)
            if (box->face[f->axis] != VF_FACE_PERIODIC && !box->cut[f->axis][end])
                mark_band(f, end, band);
#pragma omp parallel for schedule(dynamic) num_threads(context->threads)
    for (int64_t band = 0; band < bands; band++)
        for (int q = 1; q <= f->last_direction; q += 2)
            join_band(f, periodic, q, band);
}

static vf_status join_across_ranks(vf_context *context, const forest *f)
{
    vf_halo_links halo_links;
    vf_cluster_end *ends = NULL;
    vf_status status = vf_halo_links_find(context, f->pores, f->box, &halo_links);
    if (status == VF_OK)
        status = VF_ALLOCATE(context, ends, halo_links.count, "the pore clusters");
    for (uint64_t i = 0; status == VF_OK && i < halo_links.count; i++) {
        int64_t at[3];
        vf_halo_link_locate(&halo_links.links[i], at);
        ends[i].cluster =
            halo_links.links[i].q <= f->last_direction
                ? root_counting_turns(f, vf_clusters_at(f->clusters, at), &ends[i].turns)
                : VF_NO_NODE;
    }
    if (status == VF_OK)
        status = vf_clusters_merge(context, &halo_links, f->axis, ends, f->clusters->numbers.count,
                                   f->state);
    free(ends);
    vf_halo_links_free(&halo_links);
    return status;
}

static vf_status keep_one_start(vf_context *context, const forest *f)
{
    const uint32_t count = f->clusters->numbers.count;
    const double own = count ? -(double)vf_context_rank(context) : -INFINITY;
    double first = own;
    VF_TRY(vf_comm_max(context, &first, 1));
    for (uint32_t cluster = 0; cluster < count; cluster++)
        f->state[cluster] = VF_TOUCHES_END;
    if (count && own == first)
        f->state[root_counting_turns(f, 0, &(int32_t){0})] = VF_FLOWS;
    return VF_OK;
}

static vf_status grow_forest(vf_context *context, forest *f, uint8_t *flows)
{
    const uint32_t count = f->clusters->numbers.count;
    VF_TRY(VF_ALLOCATE(context, f->parent, count, "the pore clusters"));
    VF_TRY(VF_ALLOCATE(context, f->turns, count, "the pore clusters"));
    VF_TRY(VF_ALLOCATE(context, f->state, count, "the pore clusters"));
    for (uint32_t cluster = 0; cluster < count; cluster++)
        f->parent[cluster] = cluster;
    visit_faces(context, f);
    VF_TRY(f->has_one_start ? keep_one_start(context, f) : VF_OK);
    VF_TRY(join_across_ranks(context, f));
    for (uint32_t cluster = 0; cluster < count; cluster++)
        if (f->state[root_counting_turns(f, cluster, &(int32_t){0})] == VF_FLOWS)
            flows[cluster] |= (uint8_t)(1 << f->axis);
    return VF_OK;
}

typedef struct {
    vf_context *context;
    const vf_part *pores;
    const vf_box *boxes;
    unsigned axes;
    bool has_one_start;
    vf_clusters clusters;
    uint8_t *flows; /* Each cluster has a bit for every axis along which it carries flow. */
} search;

static vf_status find_flows(search *s, vf_contact contact)
{
    free(s->flows);
    VF_TRY(VF_ALLOCATE(s->context, s->flows, s->clusters.numbers.count, "the pore clusters"));
    for (int axis = 0; axis < 3; axis++) {
        if (!(s->axes >> axis & 1))
            continue;
        const vf_box *box = &s->boxes[axis];
        forest f = {&s->clusters,
                    s->pores,
                    box,
                    vf_box_of_part(box, s->pores),
                    axis,
                    contact == VF_CONTACT_FACES ? VF_LAST_FACE_DIRECTION : VF_Q - 1,
                    .has_one_start = s->has_one_start};
        const vf_status status = grow_forest(s->context, &f, s->flows);
        free(f.parent);
        free(f.turns);
        free(f.state);
        VF_TRY(status);
    }
    return VF_OK;
}

static vf_status find_paths_by_faces(search *s, bool by_faces[3])
{
    VF_TRY(find_flows(s, VF_CONTACT_FACES));
    unsigned axes = 0;
    for (uint32_t cluster = 0; cluster < s->clusters.numbers.count; cluster++)
        axes |= s->flows[cluster];
    double found[3] = {axes & 1, axes & 2, axes & 4};
    VF_TRY(vf_comm_max(s->context, found, 3));
    for (int axis = 0; axis < 3; axis++)
        by_faces[axis] = found[axis] > 0;
    return VF_OK;
}

/* `by_faces` may be NULL. */
static vf_status select_clusters(search *s, vf_contact contact, vf_part flowing[3], bool *by_faces)
{
    VF_TRY(vf_clusters_find(s->context, &s->pores->mask, &s->clusters));
    if (by_faces)
        VF_TRY(find_paths_by_faces(s, by_faces));
    if (contact == VF_CONTACT_FACES_AND_EDGES)
        VF_TRY(vf_clusters_join_by_edges(s->context, &s->clusters));
    VF_TRY(find_flows(s, contact));
    vf_mask *masks[3] = {0};
    for (int axis = 0; axis < 3; axis++)
        if (s->axes >> axis & 1) {
            VF_TRY(vf_part_create(s->context, s->pores->whole, s->pores->extents, &flowing[axis]));
            masks[axis] = &flowing[axis].mask;
        }
    vf_clusters_copy(s->context, &s->clusters, s->flows, masks);
    return VF_OK;
}

static vf_status run_search(search s, vf_contact contact, vf_part flowing[3], bool *by_faces)
{
    for (int axis = 0; axis < 3; axis++)
        flowing[axis] = (vf_part){0};
    const vf_status status = select_clusters(&s, contact, flowing, by_faces);
    vf_clusters_free(&s.clusters);
    free(s.flows);
    return status;
}

vf_status vf_connectivity_select_axes(vf_context *context, const vf_part *pores,
                                      const vf_box boxes[3], unsigned axes, vf_part flowing[3],
                                      bool by_faces[3])
{
    return run_search((search){context, pores, boxes, .axes = axes}, VF_CONTACT_FACES_AND_EDGES,
                      flowing, by_faces);
}

vf_status vf_connectivity_select(vf_context *context, const vf_part *pores, const vf_box *box,
                                 int axis, vf_contact contact, vf_part *flowing)
{
    const vf_box boxes[3] = {*box, *box, *box};
    vf_part parts[3];
    const vf_status status =
        run_search((search){context, pores, boxes, .axes = 1U << axis}, contact, parts, NULL);
    *flowing = parts[axis];
    return status;
}

vf_status vf_connectivity_is_one_cluster(vf_context *context, const vf_part *flowing,
                                         const vf_box *box, int axis, bool *is_one)
{
    const vf_box boxes[3] = {*box, *box, *box};
    vf_part first[3];
    double all = 0, joined = 0;
    vf_status status =
        run_search((search){context, flowing, boxes, 1U << axis, .has_one_start = true},
                   VF_CONTACT_FACES, first, NULL);
    if (status == VF_OK)
        status = vf_part_count(context, &first[axis], &joined);
    vf_part_free(&first[axis]);
    VF_TRY(status);
    VF_TRY(vf_part_count(context, flowing, &all));
    *is_one = joined == all;
    return VF_OK;
}
