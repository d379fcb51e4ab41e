// The state of every connection, and the watchdog that keeps slow, idle and vanished clients from
// crowding out the rest. Private to http.c.
#pragma once

#include "server/http.h"

typedef struct Link Link;
typedef struct Links Links;

Links *links_create(int max_connections); // NULL if the watchdog cannot start
void links_destroy(Links *links);

Link *link_open(Links *links, struct MHD_Connection *connection);
void link_close(Link *link);
void link_begin_request(Link *link);
void link_end_request(Link *link);

// For a connection about to be closed with a body unread: the rest is read and thrown away for a while,
// or the client would see a reset in place of the answer.
void link_linger(Link *link);
int link_socket(const Link *link);

bool link_watch(Link *link, const char *topic, Watch watch);
bool link_sleep(Link *link, double seconds);
void links_notify(Links *links, const char *topic, bool is_final);

// Suspends until link_resume, whatever else happens. False if the server is stopping.
bool link_hold(Link *link);
void link_resume(Link *link);

bool link_is_abandoned(const Link *link);

void links_end_waits(Links *links);
bool links_may_wait(const Links *links);
// Abandons every request, and returns once none is suspended.
void links_abandon_all(Links *links);

HttpCounts links_count(Links *links);
