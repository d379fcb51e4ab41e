// Event threads answer every connection, so one that waits for the database stalls them all. These two
// functions make that mistake stop the first test that reaches it.
#pragma once

// Says that the calling thread is an event thread.
void event_thread_mark(void);

// Asserts that the calling thread is not one.
void event_thread_forbid(void);
