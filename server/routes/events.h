// The route of a job's server-sent events. Its parts are a JobViewer.
#pragma once

#include "server/routes/job_view.h"

Step job_events;
