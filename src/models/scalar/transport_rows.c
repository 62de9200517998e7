/* Finds all that a transported scalar exchanges other than by the flow's plain links: across cuts
 * and slip faces, with the owners, and within the conductors. kernels/transport/layout.h describes
 * the tables. */
#include "base/memory.h"
#include "domain/halo_index.h"
#include "models/scalar/transport.h"

#include <math.h>
#include <stdlib.h>

/* A nearer wall would only make the equations stiff. */
#define NEAREST_WALL 0.05

/* This is what lies at one end of a link. */
typedef struct {
    uint32_t cell;
    uint16_t label;
    float share; /* Fluid has this much of the link, or less than none if an insulator parts it. */
} link_end;

typedef struct {
    uint32_t cell, start;
    int16_t opening;
    uint16_t label; /* It is 0 in the fluid. */
} row;

typedef struct {
    vf_quad link;
    float conductance, advance;
} entry;

typedef struct {
    vf_scalar *transport;
    const vf_scalar_plan *plan;
    vf_context *context;
    const vf_domain *fluid;
    vf_part everything;         /* With conductors, all voxels have ghosts. */
    vf_halo_index flowing, all; /* These are the flow's halo links, and the scalar's. */
    link_end *own_ends, *far_ends;
    row *rows;
    entry *entries;
    size_t row_count, entry_count;
    void *staging;
} builder;

uint32_t vf_scalar_cell_at(const vf_scalar *transport, const int64_t at[3])
{
    const vf_domain *fluid = transport->solver->domain, *solids = &transport->solids;
    if (vf_mask_get(&fluid->pores->mask, at))
        return vf_cells_at(&fluid->numbers, at);
    return solids->pores && vf_mask_get(&solids->pores->mask, at)
               ? transport->first_solid + vf_cells_at(&solids->numbers, at)
               : VF_NO_CELL;
}

static int find_wall(const builder *b, const int64_t at[3], int q, double *share)
{
    *share = 0.5;
    const int owner = b->plan->find_wall ? b->plan->find_wall(b->plan->user, at, q, share) : -1;
    *share = fmax(*share, NEAREST_WALL);
    return owner;
}

static bool conducts(const builder *b, int owner)
{
    return owner >= VF_FACES && b->plan->owners[owner].conductivity > 0;
}

static link_end end_at(const builder *b, const int64_t at[3], int q)
{
    const int64_t *size = b->fluid->pores->own.size;
    link_end end = {vf_scalar_cell_at(b->transport, at), .share = 0.5F};
    if (!b->plan->labels)
        return end;
    end.label = b->plan->labels[(at[2] * size[1] + at[1]) * size[0] + at[0]];
    if (end.label == 0 && q <= VF_LAST_FACE_DIRECTION) {
        double share = 0;
        const int owner = find_wall(b, at, q, &share);
        end.share = owner < 0 || conducts(b, owner) ? (float)share : -1;
    }
    return end;
}

static link_end far_end(const builder *b, const int64_t at[3], int q, const vf_hop *hop)
{
    if (hop->open)
        return end_at(b, hop->to, vf_opposite(q));
    const int64_t place = vf_halo_index_find(&b->all, at, q);
    if (place < 0)
        return (link_end){.cell = VF_NO_CELL};
    link_end end = b->far_ends[place];
    end.cell = end.cell == VF_NO_CELL ? VF_NO_CELL : b->transport->first_ghost + (uint32_t)place;
    return end;
}

/* Returns a face of the whole box that a link leaves by, or −1. Of two, it is the open one. */
static int face_crossed(const builder *b, const int64_t at[3], int q)
{
    const vf_part *part = b->fluid->pores;
    int crossed = -1;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t to = part->own.begin[axis] + at[axis] + vf_velocity(q, axis);
        if ((to < 0 || to == part->whole[axis]) && b->plan->box->face[axis] != VF_FACE_PERIODIC &&
            (crossed < 0 || !b->plan->owners[crossed].is_open))
            crossed = 2 * axis + (to > 0);
    }
    return crossed;
}

static vf_status add_entry(builder *b, vf_quad link, double conductance, double advance)
{
    VF_TRY(VF_GROW(b->context, b->entries, b->entry_count, "the scalar's links"));
    b->entries[b->entry_count++] = (entry){link, (float)conductance, (float)advance};
    return VF_OK;
}

/* The contact is of the row that is being made. */
static vf_status add_contact(builder *b, const int64_t at[3], vf_contact_side contact)
{
    vf_scalar *t = b->transport;
    row *own = &b->rows[b->row_count];
    if (!b->plan->owners[contact.owner].has_contacts)
        return VF_OK;
    for (int axis = 0; axis < 3; axis++)
        contact.at[axis] = (int32_t)at[axis];
    contact.row = (uint32_t)b->row_count;
    contact.cell = own->cell;
    contact.other = contact.conductance > 0 ? contact.other : VF_NO_CELL;
    contact.is_fluid = own->cell < t->first_solid;
    contact.is_opening =
        contact.is_fluid && b->plan->owners[contact.owner].is_open && !own->opening;
    if (contact.is_opening)
        own->opening = contact.owner % 2 ? 1 : -1;
    VF_TRY(VF_GROW(b->context, t->contacts, t->contact_count, "the scalar's boundaries"));
    t->contacts[t->contact_count++] = contact;
    return VF_OK;
}

static double in_series(double share, double first, double second)
{
    return 1 / (share / first + (1 - share) / second);
}

/* Adds the link if fluid crosses it by way of a swap or of the halo. `*is_open` is also set for a
 * plain link. */
static vf_status add_flowing_link(builder *b, const int64_t at[3], int q, bool *is_open)
{
    const vf_domain *fluid = b->fluid;
    const int face = face_crossed(b, at, q), back = vf_opposite(q);
    const vf_hop hop = vf_box_follow(&fluid->box, &fluid->pores->mask, at, q);
    const int64_t place = hop.crosses_cut ? vf_halo_index_find(&b->flowing, at, q) : -1;
    const bool is_face_link = q <= VF_LAST_FACE_DIRECTION;
    *is_open =
        (hop.open || place >= 0) && (face < 0 || (!is_face_link && !b->plan->owners[face].is_open));
    if (!*is_open || (hop.open && !hop.reflected))
        return VF_OK;
    vf_quad link = {vf_first_slot(back, fluid->stride) + b->rows[b->row_count].cell,
                    (uint32_t)place, vf_buffer_bit(back), far_end(b, at, q, &hop).cell};
    if (hop.open) {
        link.y = vf_first_slot(hop.direction, fluid->stride) + link.w;
        link.z |= vf_buffer_bit(hop.direction) << 16;
    }
    return add_entry(b, link, is_face_link, vf_velocity(q, b->plan->axis));
}

/* A conductor that is thinner than a cell has no cells, and is crossed as if it were fluid. */
static vf_status add_fluid_side(builder *b, const int64_t at[3], int q)
{
    const double diffusivity = b->plan->diffusivity;
    const int face = face_crossed(b, at, q);
    double share = 0.5;
    const int owner = face >= 0 ? face : find_wall(b, at, q, &share);
    vf_contact_side contact = {.owner = (uint16_t)owner,
                               .q = (uint8_t)q,
                               .share = (float)share,
                               .conductivity = (float)diffusivity};
    if (face >= 0 || (owner >= 0 && !conducts(b, owner)))
        return add_contact(b, at, contact);
    const vf_hop hop = vf_box_step(&b->fluid->box, b->fluid->pores->own.size, at, q);
    const link_end end = far_end(b, at, q, &hop);
    if (end.cell == VF_NO_CELL || !b->plan->labels)
        return VF_OK;
    if (end.label == 0)
        return owner >= 0 && end.share > 0 ? add_entry(b, (vf_quad){.w = end.cell}, diffusivity, 0)
                                           : VF_OK;
    contact.owner = end.label;
    contact.other = end.cell;
    contact.conductance =
        (float)in_series(contact.share, diffusivity, b->plan->owners[end.label].conductivity);
    VF_TRY(add_entry(b, (vf_quad){.w = end.cell}, contact.conductance, 0));
    return add_contact(b, at, contact);
}

static vf_status add_solid_side(builder *b, const int64_t at[3], int q, double conductivity)
{
    const int face = face_crossed(b, at, q);
    vf_contact_side contact = {.owner = (uint16_t)face,
                               .q = (uint8_t)q,
                               .share = 0.5F,
                               .conductivity = (float)conductivity};
    if (face >= 0)
        return add_contact(b, at, contact);
    const vf_hop hop = vf_box_step(&b->fluid->box, b->fluid->pores->own.size, at, q);
    const link_end end = far_end(b, at, q, &hop);
    contact.owner = end.label;
    if (end.cell == VF_NO_CELL)
        return end.label ? add_contact(b, at, contact) : VF_OK;
    const double beyond =
        end.label ? b->plan->owners[end.label].conductivity : b->plan->diffusivity;
    if (end.share <= 0)
        return VF_OK;
    contact.other = end.cell;
    contact.conductance = (float)in_series(end.share, beyond, conductivity);
    VF_TRY(add_entry(b, (vf_quad){.w = end.cell}, contact.conductance, 0));
    return end.label && end.label != b->rows[b->row_count].label ? add_contact(b, at, contact)
                                                                 : VF_OK;
}

static vf_status begin_row(builder *b, uint32_t cell)
{
    if (b->entry_count > UINT32_MAX - VF_Q || b->row_count > UINT32_MAX / VF_ROW_VALUES - 1)
        return VF_FAIL(b->context, VF_NO_MEMORY,
                       "there are too many conducting cells for one device; use more ranks");
    VF_TRY(VF_GROW(b->context, b->rows, b->row_count, "the scalar's boundaries"));
    b->rows[b->row_count] = (row){cell, .start = (uint32_t)b->entry_count};
    return VF_OK;
}

static vf_status add_fluid_row(builder *b, const int64_t at[3])
{
    const int64_t *size = b->fluid->pores->own.size;
    const size_t contacts = b->transport->contact_count;
    bool is_outermost = false;
    for (int axis = 0; axis < 3; axis++)
        is_outermost |= at[axis] == 0 || at[axis] == size[axis] - 1;
    if (!is_outermost && !b->plan->find_wall)
        return VF_OK;
    VF_TRY(begin_row(b, vf_cells_at(&b->fluid->numbers, at)));
    for (int q = 1; q < (is_outermost ? VF_Q : VF_LAST_FACE_DIRECTION + 1); q++) {
        bool is_open = false;
        VF_TRY(add_flowing_link(b, at, q, &is_open));
        VF_TRY(is_open || q > VF_LAST_FACE_DIRECTION ? VF_OK : add_fluid_side(b, at, q));
    }
    b->row_count +=
        b->entry_count > b->rows[b->row_count].start || b->transport->contact_count > contacts;
    return VF_OK;
}

static vf_status add_solid_row(builder *b, const int64_t at[3])
{
    const link_end own = end_at(b, at, 0);
    const vf_owner *body = &b->plan->owners[own.label];
    VF_TRY(begin_row(b, own.cell));
    b->rows[b->row_count].label = own.label;
    for (int q = 1; q <= VF_LAST_FACE_DIRECTION; q++)
        VF_TRY(add_solid_side(b, at, q, body->conductivity));
    b->row_count++;
    return VF_OK;
}

static vf_status add_rows(builder *b, const vf_mask *mask, bool is_fluid)
{
    for (int64_t word = 0; word < vf_mask_words(mask->size); word++) {
        const int64_t line = word / mask->row_words, column = word % mask->row_words;
        int64_t at[3] = {0, line % mask->size[1], line / mask->size[1]};
        uint64_t bits =
            is_fluid ? vf_box_rim(b->plan->box, mask, at[1], at[2], column) : mask->bits[word];
        for (; bits; bits &= bits - 1) {
            at[0] = 64 * column + __builtin_ctzll(bits);
            VF_TRY(is_fluid ? add_fluid_row(b, at) : add_solid_row(b, at));
        }
    }
    return VF_OK;
}

/* Each rank learns what lies at the far ends of its halo links. */
static vf_status connect_ranks(builder *b)
{
    const vf_part *fluid = b->fluid->pores;
    vf_device *device = b->transport->solver->device;
    vf_halo *halo = &b->transport->values.halo;
    vf_box unbarred = *b->plan->box;
    unbarred.barriers = NULL;
    if (b->plan->conductors) {
        VF_TRY(vf_part_create(b->context, fluid->whole, fluid->extents, &b->everything));
        vf_mask_open(&b->everything.mask);
    }
    VF_TRY(vf_halo_index_create(b->context, fluid, b->plan->box, &b->flowing));
    VF_TRY(vf_halo_index_create(b->context, b->plan->conductors ? &b->everything : fluid, &unbarred,
                                &b->all));
    const vf_halo_links *links = &b->all.links;
    if (b->transport->first_ghost + links->count >= VF_NO_CELL)
        return VF_FAIL(b->context, VF_NO_MEMORY,
                       "there are too many cells for one device; use more ranks");
    VF_TRY(VF_ALLOCATE(b->context, b->own_ends, links->count, "the halo"));
    VF_TRY(VF_ALLOCATE(b->context, b->far_ends, links->count, "the halo"));
    uint32_t *sources = NULL;
    VF_TRY(VF_ALLOCATE(b->context, sources, links->count, "the halo"));
    for (uint64_t i = 0; i < links->count; i++) {
        int64_t at[3];
        vf_halo_link_locate(&links->links[i], at);
        b->own_ends[i] = end_at(b, at, links->links[i].q);
        sources[i] =
            b->own_ends[i].cell == VF_NO_CELL ? b->transport->first_ghost : b->own_ends[i].cell;
    }
    const vf_status status =
        vf_buffer_create(device, VF_ELEMENT_INDEX, links->count, sources, &halo->list);
    free(sources);
    VF_TRY(status);
    VF_TRY(vf_routes_copy(b->context, &links->routes, &halo->routes));
    VF_TRY(vf_halo_allocate(device, vf_element_scalar(b->transport->solver->precision), halo));
    return vf_comm_exchange(b->context, &links->routes, b->own_ends, b->far_ends, sizeof(link_end));
}

static vf_status write_entries(builder *b)
{
    vf_scalar *t = b->transport;
    const vf_element scalars = vf_element_scalar(t->solver->precision);
    vf_quad *quads = b->staging;
    double *values = b->staging;
    for (size_t i = 0; i < b->entry_count; i++)
        quads[i] = b->entries[i].link;
    VF_TRY(vf_solver_allocate(t->solver, VF_ELEMENT_QUAD, b->entry_count, quads, &t->entries));
    for (int is_advance = 0; is_advance < 2; is_advance++) {
        vf_buffer *buffer = is_advance ? &t->advances : &t->conductances;
        for (size_t i = 0; i < b->entry_count; i++)
            values[i] = is_advance ? b->entries[i].advance : b->entries[i].conductance;
        VF_TRY(vf_solver_allocate(t->solver, scalars, b->entry_count, NULL, buffer));
        VF_TRY(vf_buffer_write_values(buffer, values));
    }
    return VF_OK;
}

static vf_status write_rows(builder *b)
{
    vf_scalar *t = b->transport;
    const uint32_t count = t->row_count = (uint32_t)b->row_count, cells = b->fluid->padded_cells;
    const uint64_t words = VF_MAX(cells, count + 1);
    VF_TRY(VF_ALLOCATE(b->context, t->settings, (uint64_t)VF_ROW_SETTINGS * count, "the scalar"));
    if (!(b->staging = vf_allocate(b->context, VF_MAX(b->entry_count, words / 4 + 1),
                                   sizeof(vf_quad), "the scalar")))
        return VF_NO_MEMORY;
    uint32_t *indices = b->staging;
    for (uint32_t r = 1; r < t->first_solid_row; r++)
        indices[b->rows[r].cell] = r;
    VF_TRY(vf_solver_allocate(t->solver, VF_ELEMENT_INDEX, cells, indices, &t->row_of));
    for (uint32_t r = 0; r < count; r++) {
        indices[r] = b->rows[r].cell;
        *vf_scalar_setting(t, VF_ROW_OPENING, r) = b->rows[r].opening;
        *vf_scalar_setting(t, VF_ROW_CAPACITY, r) = b->plan->owners[b->rows[r].label].capacity;
        *vf_scalar_setting(t, VF_ROW_SOURCE, r) = b->plan->owners[b->rows[r].label].source;
    }
    VF_TRY(vf_solver_allocate(t->solver, VF_ELEMENT_INDEX, count, indices, &t->row_cells));
    for (uint32_t r = 0; r <= count; r++)
        indices[r] = r < count ? b->rows[r].start : (uint32_t)b->entry_count;
    VF_TRY(vf_solver_allocate(t->solver, VF_ELEMENT_INDEX, count + 1, indices, &t->starts));
    return vf_solver_allocate(t->solver, vf_element_scalar(t->solver->precision),
                              (uint64_t)VF_ROW_VALUES * count, NULL, &t->rows);
}

static vf_status build(builder *b)
{
    vf_scalar *t = b->transport;
    t->first_solid = b->fluid->padded_cells;
    t->first_ghost = t->first_solid + t->solids.padded_cells;
    VF_TRY(connect_ranks(b));
    VF_TRY(begin_row(b, 0));
    b->row_count++;
    VF_TRY(add_rows(b, &b->fluid->pores->mask, true));
    t->first_solid_row = (uint32_t)b->row_count;
    VF_TRY(b->plan->conductors ? add_rows(b, &b->plan->conductors->mask, false) : VF_OK);
    VF_TRY(write_rows(b));
    return write_entries(b);
}

vf_status vf_scalar_build_rows(vf_scalar *transport, const vf_scalar_plan *plan)
{
    builder b = {transport, plan, transport->solver->device->context,
                 .fluid = transport->solver->domain};
    const vf_status status = build(&b);
    vf_part_free(&b.everything);
    vf_halo_index_free(&b.flowing);
    vf_halo_index_free(&b.all);
    free(b.own_ends);
    free(b.far_ends);
    free(b.rows);
    free(b.entries);
    free(b.staging);
    return status;
}
