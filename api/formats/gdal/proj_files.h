// Keeps PROJ to its own folders of data. A coordinate system in a user's file can name a grid or a file of
// definitions by its path, and PROJ would open that.
#pragma once

// Call this once, before PROJ is used.
void proj_files_limit(void);
