// ggml asks each of its "extra buffer types" whether it wants to compute an
// operation. Ours holds no buffer; it only passes the question on to Go.

#include "bridge.h"

#include <cstring>

#include "_cgo_export.h"
#include "traits.h"

namespace {

struct go_operations : ggml::cpu::extra_buffer_type, ggml::cpu::tensor_traits {
    bool supports_op(ggml_backend_dev_t, const ggml_tensor *) override { return false; }
    bool work_size(int, const ggml_tensor *, size_t &) override { return false; }

    ggml::cpu::tensor_traits *get_tensor_traits(const ggml_tensor *op) override {
        return op->op == GGML_OP_MUL_MAT || op->op == GGML_OP_FLASH_ATTN_EXT ? this : nullptr;
    }

    bool compute_forward(ggml_compute_params *params, ggml_tensor *op) override {
        bool isHead = std::strcmp(op->name, "result_output") == 0;
        return sayshCompute(op, isHead, params->threadpool, params->ith, params->nth);
    }
};

} // namespace

void bridge_offer_operations(void) {
    static ggml_backend_buffer_type type = {{}, nullptr, static_cast<ggml::cpu::extra_buffer_type *>(new go_operations)};
    ggml_backend_cpu_get_extra_buffer_types().push_back(&type);
}
