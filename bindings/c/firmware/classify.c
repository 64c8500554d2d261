// Classifies each take that the sensor gives, sample by sample. Start your own firmware from this.
#include "board.h"
#include "conekit.h"
#include "model.h"

static conekit_model model;
static conekit_recognizer recognizer;
static uint8_t scratch[MODEL_SCRATCH_BYTES];

static void check(conekit_status status) {
    if (status != CONEKIT_OK) fail(conekit_message(status));
}

int main(void) {
    float sample[MODEL_CHANNELS];
    conekit_answer answer;
    check(MODEL_LOAD(&model));
    check(conekit_recognizer_init(&recognizer, &model, scratch, sizeof scratch));
    while (next_take()) {
        while (next_sample(sample, MODEL_CHANNELS)) {
            check(COUNTED(conekit_push_f32(&recognizer, sample, MODEL_CHANNELS)));
        }
        check(COUNTED(conekit_classify(&recognizer, &answer)));
        show(model_labels[answer.index], answer.accepted);
        check(conekit_reset(&recognizer));
    }
    return 0;
}
