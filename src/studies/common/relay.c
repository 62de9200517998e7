/* Stands between a study and the caller's listener. */
#include "studies/common/relay.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

static bool pass_progress(const vf_event *event, void *user)
{
    const vf_relay *relay = user;
    char text[VF_MESSAGE_SIZE] = "";
    if (!relay->listener || event->kind != VF_EVENT_PROGRESS)
        return true;
    vf_text_append(text, sizeof text, "%s: %s", relay->name, event->text);
    return relay->listener(&(vf_event){event->kind, text, -1}, relay->user);
}

void vf_relay_begin(vf_context *context, vf_relay *relay, const char *format, ...)
{
    *relay = (vf_relay){context->listener, .user = context->user};
    va_list values;
    va_start(values, format);
    vsnprintf(relay->name, sizeof relay->name, format, values);
    va_end(values);
    vf_context_set_listener(context, pass_progress, relay);
}

void vf_relay_end(vf_context *context, const vf_relay *relay)
{
    vf_context_set_listener(context, relay->listener, relay->user);
}
