/* Estimates how far a decaying series still is from its limit.
 *
 * A small change says little: a slow mode changes little and has far to go. So the recent past is
 * cut into three equal windows, the distance travelled in each gives a rate of decay, and the
 * geometric series of the windows to come is the error left. Distance travelled, unlike net change,
 * does not vanish when the series rings.
 *
 * Where a series overshoots and turns slowly, it hardly moves though it is not there yet. A direct
 * measure of its excess covers that case, and the windows cover the excess passing through zero. */
#include "solver/convergence.h"

#include "base/context.h"

#include <math.h>

enum { WINDOWS = 3, MIN_INTERVAL = 10, SAMPLES_PER_RUN_LENGTH = 40, MIN_SAMPLES = 8 };

#define WINDOW_SHARE (1.0 / 8) /* of the steps so far */
/* Slower modes keep emerging, which both measures understate. */
#define SAFETY 2.0
/* Bounds on the windows to come: a series that only jitters by rounding shows no decay, and one
 * that has just dropped fast may hide a slow mode. */
#define MAX_TAIL 200.0
#define MIN_TAIL 1.0

int64_t vf_convergence_next_step(int64_t step)
{
    return step + VF_MAX(MIN_INTERVAL, step / SAMPLES_PER_RUN_LENGTH / 2 * 2);
}

static const vf_sample *sample_at(const vf_convergence *history, int64_t index)
{
    return &history->samples[index % VF_HISTORY];
}

static double distance_travelled(const vf_convergence *history, double from, double to)
{
    double distance = 0;
    for (int64_t i = VF_MAX(1, history->count - VF_HISTORY + 1); i < history->count; i++) {
        const vf_sample *a = sample_at(history, i - 1), *b = sample_at(history, i);
        const double overlap = fmin(to, (double)b->step) - fmax(from, (double)a->step);
        double squared = 0;
        for (int s = 0; s < VF_SIGNALS; s++)
            squared += (b->signal[s] - a->signal[s]) * (b->signal[s] - a->signal[s]);
        if (overlap > 0)
            distance += sqrt(squared) * overlap / (double)(b->step - a->step);
    }
    return distance;
}

vf_estimate vf_convergence_add(vf_convergence *history, const vf_sample *sample)
{
    history->samples[history->count++ % VF_HISTORY] = *sample;
    if (history->count < MIN_SAMPLES || !(sample->signal[0] > 0))
        return (vf_estimate){.error = 1};

    const double now = (double)sample->step, window = WINDOW_SHARE * now;
    double distance[WINDOWS], ratio = 0; /* the latest window first */
    for (int w = 0; w < WINDOWS; w++) {
        distance[w] = distance_travelled(history, now - (w + 1) * window, now - w * window);
        if (w > 0 && distance[w - 1] > 0)
            ratio = fmax(ratio, distance[w - 1] / distance[w]);
    }
    const double tail = ratio < 1 ? fmin(fmax(ratio / (1 - ratio), MIN_TAIL), MAX_TAIL) : MAX_TAIL;
    const double left = SAFETY * fmax(tail * distance[0], fabs(sample->excess));
    return (vf_estimate){.error = fmin(1, left / sample->signal[0]),
                         .decay_steps = ratio > 0 && ratio < 1 ? -window / log(ratio) : 0};
}
