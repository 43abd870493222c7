#include "bridge.h"

#include <exception>

#include "_cgo_export.h"

namespace {

template <typename T, typename Call> T caught(T failure, Call call) {
    try {
        return call();
    } catch (const std::exception &e) {
        sayshLogError(const_cast<char *>(e.what()));
        return failure;
    }
}

} // namespace

// The linker puts this in place of dlopen, so ggml cannot load code from outside.
extern "C" void *__wrap_dlopen(const char *, int) { return nullptr; }

void bridge_init(void) {
    llama_log_set([](ggml_log_level level, const char *text, void *) {
        if (level == GGML_LOG_LEVEL_ERROR) {
            sayshLogError(const_cast<char *>(text));
        }
    }, nullptr);
    ggml_set_abort_callback([](const char *text) { sayshFatal(const_cast<char *>(text)); });
    llama_backend_init();
}

llama_context *bridge_new_context(llama_model *model, llama_context_params params, const int32_t *interrupted) {
    params.abort_callback = [](void *flag) { return __atomic_load_n(static_cast<int32_t *>(flag), __ATOMIC_RELAXED) != 0; };
    params.abort_callback_data = const_cast<int32_t *>(interrupted);
    return llama_init_from_model(model, params);
}

int32_t bridge_decode(llama_context *context, llama_batch batch) {
    return caught<int32_t>(BRIDGE_THREW, [&] { return llama_decode(context, batch); });
}

int32_t bridge_tokenize(const llama_vocab *vocab, const char *text, int32_t length, llama_token *tokens, int32_t room, bool special) {
    return caught<int32_t>(BRIDGE_THREW, [&] { return llama_tokenize(vocab, text, length, tokens, room, false, special); });
}

int32_t bridge_piece(const llama_vocab *vocab, llama_token token, char *text, int32_t room) {
    return caught<int32_t>(0, [&] { return llama_token_to_piece(vocab, token, text, room, 0, false); });
}

llama_sampler *bridge_new_grammar(const llama_vocab *vocab, const char *rules) {
    return caught<llama_sampler *>(nullptr, [&] { return llama_sampler_init_grammar(vocab, rules, "root"); });
}

void bridge_filter(llama_sampler *grammar, llama_token_data *tokens, size_t count) {
    llama_token_data_array candidates{tokens, count, -1, false};
    caught(false, [&] { return llama_sampler_apply(grammar, &candidates), true; });
}

bool bridge_accept(llama_sampler *grammar, llama_token token) {
    return caught(false, [&] { return llama_sampler_accept(grammar, token), true; });
}
