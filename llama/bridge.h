// The C side of the binding: what cgo cannot do for itself. No C++ exception
// gets past these functions; each logs it and returns its failure value.
#pragma once

#include <stdlib.h>

#include "ggml-cpu.h"
#include "gguf.h"
#include "llama.h"

#ifdef __cplusplus
extern "C" {
#endif

// bridge_init routes llama.cpp's errors and fatal assertions to Go.
void bridge_init(void);

// bridge_offer_operations lets Go compute operations of the graph in ggml's place.
void bridge_offer_operations(void);

struct llama_context *bridge_new_context(struct llama_model *, struct llama_context_params, const int32_t *interrupted);
int32_t bridge_decode(struct llama_context *, struct llama_batch);
int32_t bridge_tokenize(const struct llama_vocab *, const char *text, int32_t length, llama_token *, int32_t room, bool special);
int32_t bridge_piece(const struct llama_vocab *, llama_token, char *, int32_t room);
struct llama_sampler *bridge_new_grammar(const struct llama_vocab *, const char *rules);
void bridge_filter(struct llama_sampler *, llama_token_data *, size_t count);
bool bridge_accept(struct llama_sampler *, llama_token);

enum { BRIDGE_THREW = INT32_MIN };

#ifdef __cplusplus
}
#endif
