#include "engine/render/bearing.h"

#include "kernels/math/math.h"

Bearing bearing_of_eye(Context *context, const double back[3]) {
    if (back[0] == 0 && back[1] == 0 && back[2] == 0)
        context_fail(context, STATUS_INVALID, "eye and look_at must be different points");
    return (Bearing){math_atan2(back[0], back[2]) / MATH_DEGREE,
                     math_atan2(back[1], sqrt(back[0] * back[0] + back[2] * back[2])) / MATH_DEGREE};
}
