// Tests every function of the library, as C99 and as C++. `.ci/c` exports the models and runs this under
// the address sanitizer. Buffers have their exact sizes and odd addresses, so that one byte too far is caught.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conekit.h"
#include "gestures.h"
#include "normal.h"
#include "states.h"
#include "takes.h"
#include "words.h"

#define CHECK(condition)                                                                                       \
    do {                                                                                                       \
        if (!(condition)) fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), exit(1);     \
    } while (0)
#define OK(call) CHECK((call) == CONEKIT_OK)
#define FAILS(call, cause) CHECK((call) == CONEKIT_ERROR_##cause)
#define BUFFER(name, size) static uint8_t name##_all[(size) + 1], *const name = name##_all + 1

static conekit_model gestures, words;
static conekit_recognizer recognizer;
static conekit_answer answer;
static int16_t samples[ROWS][CHANNELS];

static bool says(conekit_text text, const char *label) {
    return text.length == strlen(label) && memcmp(text.bytes, label, text.length) == 0;
}

static void push_take(int gesture, unsigned number) {
    take(gesture, number, samples);
    OK(conekit_reset(&recognizer));
    for (int row = 0; row < ROWS; row++) OK(conekit_push_i16(&recognizer, samples[row], CHANNELS));
}

// Checks that what was pushed gets these scores, and resets.
static void expect_scores(const float *scores) {
    OK(conekit_classify(&recognizer, &answer));
    for (size_t i = 0; i < answer.classes; i++) CHECK(fabsf(answer.scores[i] - scores[i]) < 1e-3f);
    OK(conekit_reset(&recognizer));
}

static void the_header_and_the_library_agree(void) {
    static const char *const channels[] = GESTURES_CHANNEL_NAMES;
    conekit_model_info info;
    conekit_text label;
    OK(conekit_describe(&gestures, 0, 0, &info));
    CHECK(info.classes == TRAINED && GESTURES_CLASSES == TRAINED && info.sound_rate == 0);
    CHECK(info.channels == CHANNELS && GESTURES_CHANNELS == CHANNELS && strcmp(channels[2], "az") == 0);
    CHECK(info.scratch_bytes == GESTURES_SCRATCH_BYTES);
    OK(conekit_describe(&words, WORDS_EXAMPLES, 32 * WORDS_EXAMPLES, &info));
    CHECK(info.scratch_bytes == WORDS_ENROLLING_SCRATCH_BYTES && info.enrolled_bytes == WORDS_ENROLLED_BYTES);
    CHECK(info.sound_rate == 8000 && WORDS_SOUND_RATE == 8000 && strcmp(words_labels[WORDS_LABEL_7], "7") == 0);
    for (int i = 0; i < TRAINED; i++) {
        OK(conekit_label(&gestures, i, &label));
        CHECK(says(label, LABELS[i]) && strcmp(gestures_labels[i], LABELS[i]) == 0);
    }
    CHECK(GESTURES_LABEL_CLASS_0 == 0 && GESTURES_LABEL_UP_DOWN_1 == 1 && GESTURES_LABEL_UP_DOWN_2 == 2);
    FAILS(conekit_label(&gestures, TRAINED, &label), DIMENSION);
}

static void bad_models_are_refused(void) {
    static conekit_model model;
    BUFFER(bytes, GESTURES_MODEL_BYTES);
    FAILS(conekit_load(&model, bytes, GESTURES_MODEL_BYTES), NOT_A_MODEL);
    memcpy(bytes, gestures_bytes, GESTURES_MODEL_BYTES);
    OK(conekit_load(&model, bytes, GESTURES_MODEL_BYTES));
    FAILS(conekit_load(&model, bytes, GESTURES_MODEL_BYTES - 1), DAMAGED);
    FAILS(conekit_load(&model, NULL, GESTURES_MODEL_BYTES), NULL);
    FAILS(conekit_load(NULL, bytes, GESTURES_MODEL_BYTES), NULL);
    bytes[GESTURES_MODEL_BYTES / 2] ^= 1;
    FAILS(conekit_load(&model, bytes, GESTURES_MODEL_BYTES), DAMAGED);
    FAILS(conekit_recognizer_init(&recognizer, &model, bytes, GESTURES_MODEL_BYTES), NOT_READY);
    FAILS(conekit_classify(&recognizer, &answer), NOT_READY);
}

static void every_way_of_pushing_gives_one_answer(void) {
    static float floats[ROWS][CHANNELS], scores[TRAINED];
    static int32_t longs[ROWS][CHANNELS];
    BUFFER(scratch, GESTURES_SCRATCH_BYTES);
    FAILS(conekit_recognizer_init(&recognizer, &gestures, scratch, GESTURES_SCRATCH_BYTES - 1), SCRATCH);
    OK(conekit_recognizer_init(&recognizer, &gestures, scratch, GESTURES_SCRATCH_BYTES));
    for (int gesture = 0; gesture < TRAINED; gesture++) {
        push_take(gesture, 15);
        OK(conekit_classify(&recognizer, &answer));
        CHECK(answer.index == (size_t)gesture && says(answer.label, LABELS[gesture]) && answer.classes == TRAINED);
    }
    memcpy(scores, answer.scores, sizeof scores);
    OK(conekit_reset(&recognizer));
    for (int row = 0; row < ROWS; row++) {
        for (int i = 0; i < CHANNELS; i++) floats[row][i] = (float)(longs[row][i] = samples[row][i]);
        OK(conekit_push_f32(&recognizer, floats[row], CHANNELS));
    }
    expect_scores(scores);
    for (int row = 0; row < ROWS; row++) OK(conekit_push_i32(&recognizer, longs[row], CHANNELS));
    expect_scores(scores);
    OK(conekit_push_block_f32(&recognizer, *floats, ROWS, CHANNELS));
    expect_scores(scores);
    OK(conekit_push_block_i16(&recognizer, *samples, ROWS, CHANNELS));
    expect_scores(scores);
    OK(conekit_push_block_i32(&recognizer, *longs, ROWS, CHANNELS));
    expect_scores(scores);

    FAILS(conekit_push_f32(&recognizer, *floats, CHANNELS - 1), DIMENSION);
    FAILS(conekit_push_f32(&recognizer, NULL, CHANNELS), NULL);
    FAILS(conekit_push_f32(&recognizer, (float *)((uintptr_t)floats + 2), CHANNELS), MISALIGNED);
    FAILS(conekit_push_f32((conekit_recognizer *)((uintptr_t)&recognizer + 1), *floats, CHANNELS), MISALIGNED);
    FAILS(conekit_push_block_f32(&recognizer, *floats, SIZE_MAX / 2, CHANNELS), DIMENSION);
    FAILS(conekit_push_sound_f32(&recognizer, *floats, ROWS), UNSUITED);
    floats[ROWS - 1][1] = NAN;
    FAILS(conekit_push_block_f32(&recognizer, *floats, ROWS, CHANNELS), NOT_FINITE);
    FAILS(conekit_classify(&recognizer, NULL), NULL);
    FAILS(conekit_classify(&recognizer, &answer), EMPTY);
}

static void sound_has_one_full_scale_in_every_type(void) {
    enum { COUNT = 4000 };
    static float floats[COUNT], scores[WORDS_CLASSES];
    static int16_t shorts[COUNT];
    static int32_t longs[COUNT];
    BUFFER(scratch, WORDS_SCRATCH_BYTES);
    for (int i = 0; i < COUNT; i++) {
        shorts[i] = (int16_t)(9000 * sin(3.14 * i / COUNT) * sin(i * (0.1 + 1e-4 * i)));
        floats[i] = shorts[i] / 32768.0f;
        longs[i] = shorts[i] * 65536;
    }
    OK(conekit_recognizer_init(&recognizer, &words, scratch, WORDS_SCRATCH_BYTES));
    OK(conekit_push_sound_f32(&recognizer, floats, COUNT));
    OK(conekit_classify(&recognizer, &answer));
    memcpy(scores, answer.scores, sizeof scores);
    OK(conekit_reset(&recognizer));
    for (int i = 0; i < COUNT; i += 100) OK(conekit_push_sound_i16(&recognizer, shorts + i, 100));
    expect_scores(scores);
    OK(conekit_push_sound_i32(&recognizer, longs, COUNT));
    expect_scores(scores);
}

static void expect_new_gesture(const conekit_enrolled *enrolled) {
    push_take(TRAINED, 15);
    OK(conekit_classify_with(&recognizer, enrolled, &answer));
    CHECK(answer.index == TRAINED && answer.classes == TRAINED + 1 && says(answer.label, "new"));
}

static void enrolled_examples_survive_a_reset(void) {
    static conekit_enrolled enrolled;
    size_t length;
    BUFFER(scratch, GESTURES_ENROLLING_SCRATCH_BYTES);
    BUFFER(buffer, GESTURES_ENROLLED_BYTES);
    BUFFER(saved, GESTURES_ENROLLED_BYTES);
    OK(conekit_recognizer_init(&recognizer, &gestures, scratch, GESTURES_ENROLLING_SCRATCH_BYTES));
    FAILS(conekit_enrolled_restore(&enrolled, &gestures, saved, GESTURES_ENROLLED_BYTES), DAMAGED);
    FAILS(conekit_enrolled_init(&enrolled, &gestures, buffer, 3), CAPACITY);
    OK(conekit_enrolled_init(&enrolled, &gestures, buffer, GESTURES_ENROLLED_BYTES));
    FAILS(conekit_enrol(&recognizer, &enrolled, "new"), EMPTY);
    for (unsigned number = 0; number < GESTURES_EXAMPLES - 1; number++) {
        push_take(TRAINED, number);
        OK(conekit_enrol(&recognizer, &enrolled, "new"));
    }
    FAILS(conekit_enrol(&recognizer, &enrolled, "\377"), LABEL);
    FAILS(conekit_enrol(&recognizer, &enrolled, NULL), NULL);
    expect_new_gesture(&enrolled);

    OK(conekit_enrolled_length(&enrolled, &length));
    memcpy(saved, buffer, length);
    FAILS(conekit_enrolled_view(&enrolled, &words, saved, length), OTHER_MODEL);
    OK(conekit_enrolled_view(&enrolled, &gestures, saved, GESTURES_ENROLLED_BYTES));
    expect_new_gesture(&enrolled);
    FAILS(conekit_enrol(&recognizer, &enrolled, "new"), CAPACITY);
    OK(conekit_enrolled_restore(&enrolled, &gestures, saved, GESTURES_ENROLLED_BYTES));
    OK(conekit_enrol(&recognizer, &enrolled, "new"));
    expect_new_gesture(&enrolled);
}

static void a_device_learns_its_own_normal(void) {
    static conekit_model model;
    static conekit_enrolled enrolled;
    BUFFER(scratch, NORMAL_ENROLLING_SCRATCH_BYTES);
    BUFFER(buffer, NORMAL_ENROLLED_BYTES);
    OK(NORMAL_LOAD(&model));
    OK(conekit_recognizer_init(&recognizer, &model, scratch, NORMAL_ENROLLING_SCRATCH_BYTES));
    OK(conekit_enrolled_init(&enrolled, &model, buffer, NORMAL_ENROLLED_BYTES));
    for (unsigned number = 0; number < NORMAL_EXAMPLES; number++) {
        push_take(0, number);
        OK(conekit_learn_normal(&recognizer, &enrolled));
    }
    push_take(0, 25);
    OK(conekit_classify(&recognizer, &answer));
    CHECK(!answer.accepted);
    OK(conekit_classify_with(&recognizer, &enrolled, &answer));
    CHECK(answer.accepted);
}

typedef struct {
    size_t count;
    conekit_event events[32];
} Heard;

static void hear(const conekit_event *event, void *context) {
    Heard *heard = (Heard *)context;
    CHECK(heard->count < 32);
    heard->events[heard->count++] = *event;
}

static void states_tile_a_stream_however_it_is_pushed(void) {
    enum { TAKES = 8, COUNT = TAKES * ROWS };
    static conekit_model model;
    static conekit_detector detector;
    static conekit_enrolled enrolled;
    static int16_t shorts[COUNT][CHANNELS];
    static int32_t longs[COUNT][CHANNELS];
    static float floats[COUNT + 1][CHANNELS] = {{NAN, 0, 0}};
    static Heard heard;
    conekit_event state;
    BUFFER(scratch, STATES_DETECTOR_BYTES);
    BUFFER(buffer, STATES_ENROLLED_BYTES);
    for (int i = 0; i < TAKES; i++) take(i < TAKES / 2 ? 1 : 3, i, shorts + i * ROWS);
    for (int row = 0; row < COUNT; row++) {
        for (int i = 0; i < CHANNELS; i++) floats[row + 1][i] = (float)(longs[row][i] = shorts[row][i]);
    }
    OK(STATES_LOAD(&model));
    FAILS(conekit_detector_init(&detector, &model, scratch, STATES_DETECTOR_BYTES - 1, hear, &heard), SCRATCH);
    FAILS(conekit_detector_init(&detector, &model, scratch, STATES_DETECTOR_BYTES, NULL, &heard), NULL);
    OK(conekit_detector_init(&detector, &model, scratch, STATES_DETECTOR_BYTES, hear, &heard));
    FAILS(conekit_current(&detector, &state), EMPTY);
    FAILS(conekit_watch_i16(&detector, *shorts, 3, 1), DIMENSION);

    for (int row = 0; row < COUNT; row++) OK(conekit_watch_i16(&detector, shorts[row], 1, CHANNELS));
    OK(conekit_current(&detector, &state));
    CHECK(state.index == 3 && state.end == COUNT);
    OK(conekit_finish(&detector));
    Heard first = heard;
    CHECK(first.events[0].start == 0 && first.events[0].index == 1 && says(first.events[0].label, LABELS[1]));
    CHECK(first.events[first.count - 1].end == COUNT && first.events[first.count - 1].index == 3);
    for (size_t i = 1; i < first.count; i++) CHECK(first.events[i].start == first.events[i - 1].end);

    FAILS(conekit_watch_f32(&detector, *floats, COUNT + 1, CHANNELS), NOT_FINITE);
    OK(conekit_finish(&detector));
    OK(conekit_enrolled_init(&enrolled, &model, buffer, STATES_ENROLLED_BYTES));
    OK(conekit_detector_use(&detector, &enrolled));
    OK(conekit_watch_i32(&detector, *longs, COUNT, CHANNELS));
    OK(conekit_finish(&detector));
    CHECK(heard.count == 3 * first.count);
    for (size_t i = 0; i < heard.count; i++) {
        const conekit_event *found = &heard.events[i], *expected = &first.events[i % first.count];
        CHECK(found->end == expected->end && found->index == expected->index);
    }
}

// Both problems can be solved by hand.
static void geometry_finds_the_known_answers(void) {
    const float generators[] = {1, 0, 0, 1, 1, 0, 0, 1, 1}, point[] = {3, 2, -4};
    const float quadrant[] = {1, 0, 0, 0, 0, 1, 0, 0}, leaning[] = {4, 0, 3, 0, 0, 3, 0, 4};
    float weights[3], residual, cosines[2];
    size_t found, size = conekit_nnls_scratch_bytes(3, 3);
    void *scratch = malloc(size);
    FAILS(conekit_nnls(generators, 3, 3, point, weights, &residual, scratch, size - 1), SCRATCH);
    FAILS(conekit_nnls(generators, 0, 3, point, weights, &residual, scratch, size), EMPTY);
    OK(conekit_nnls(generators, 3, 3, point, weights, &residual, scratch, size));
    CHECK(fabsf(weights[0] - 1) + fabsf(weights[1] - 2) + weights[2] + fabsf(residual - 4) < 1e-5f);

    scratch = realloc(scratch, size = conekit_cone_angles_scratch_bytes(2, 2));
    FAILS(conekit_cone_angles(quadrant, 2, leaning, 2, 4, cosines, &found, scratch, size - 1), SCRATCH);
    OK(conekit_cone_angles(quadrant, 2, leaning, 2, 4, cosines, &found, scratch, size));
    CHECK(found == 2 && fabsf(cosines[0] - 0.8f) + fabsf(cosines[1] - 0.6f) < 1e-5f);
    free(scratch);
}

static void every_status_has_its_message(void) {
    CHECK(strstr(conekit_message(CONEKIT_ERROR_SCRATCH), "scratch"));
    CHECK(strstr(conekit_message(CONEKIT_ERROR_INEXACT), "weights"));
    CHECK(strstr(conekit_message(CONEKIT_ERROR_INEXACT + 1), "not a conekit status"));
    CHECK(strstr(conekit_message(-1), "not a conekit status"));
}

int main(void) {
    OK(GESTURES_LOAD(&gestures));
    OK(WORDS_LOAD(&words));
    the_header_and_the_library_agree();
    bad_models_are_refused();
    every_way_of_pushing_gives_one_answer();
    sound_has_one_full_scale_in_every_type();
    enrolled_examples_survive_a_reset();
    a_device_learns_its_own_normal();
    states_tile_a_stream_however_it_is_pushed();
    geometry_finds_the_known_answers();
    every_status_has_its_message();
    return 0;
}
