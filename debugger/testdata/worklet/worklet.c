#include <emscripten/webaudio.h>

static _Alignas(16) char stack[4096];
static int blocks;

static bool process(int inputs, const AudioSampleFrame *in, int outputs, AudioSampleFrame *out, int params,
                    const AudioParamFrame *param, void *user) {
  blocks++; // @process
  return true;
}

static void made(EMSCRIPTEN_WEBAUDIO_T context, bool ok, void *user) {
  int channels[] = {1};
  EmscriptenAudioWorkletNodeCreateOptions options = {.numberOfOutputs = 1, .outputChannelCounts = channels};
  emscripten_audio_node_connect(emscripten_create_wasm_audio_worklet_node(context, "hum", &options, process, 0), context, 0, 0);
  emscripten_resume_audio_context_sync(context);
}

static void started(EMSCRIPTEN_WEBAUDIO_T context, bool ok, void *user) {
  WebAudioWorkletProcessorCreateOptions options = {.name = "hum"};
  emscripten_create_wasm_audio_worklet_processor_async(context, &options, made, 0);
}

int main(void) {
  emscripten_start_wasm_audio_worklet_thread_async(emscripten_create_audio_context(0), stack, sizeof stack, started, 0);
}
