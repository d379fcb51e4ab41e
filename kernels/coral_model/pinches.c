#include "kernels/coral_model/pinches.h"

// The two faces that meet at the pinch, a bit for each.
KERNEL_FN int faces_at_pinch(int pinch) {
    int u = (pinch / 2 + 1) % 3, v = (pinch / 2 + 2) % 3;
    return 1 << (2 * u + 1) | 1 << (2 * v + pinch % 2);
}

KERNEL(pinches_find, PinchArgs) {
    Site cell = a->table.sites[i];
    int pinches = 0;
    for (int pinch = 0; pinch < CELL_PINCHES; pinch++) {
        Site step = pinch_step(pinch), across = {cell.x + step.x, cell.y + step.y, cell.z + step.z};
        int faces = faces_at_pinch(pinch);
        if ((a->open_faces[i] & faces) == faces && site_table_find(&a->table, across) != UINT32_MAX)
            pinches |= 1 << pinch;
    }
    a->pinches[i] = (uint8_t)pinches;
}
