package local

import (
	"saysh/llama/kernel"
	"saysh/model/local/draft"
)

// Kernels returns the instruction set that the "kernels" setting allows here.
func Kernels(setting string) kernel.ISA {
	switch setting {
	case "stock":
		return kernel.None
	case "avx2":
		return kernel.BestUpTo(kernel.AVX2)
	}
	return kernel.Best()
}

// DraftBudget says how much guessing pays with a set of kernels. A drafted
// token is worth verifying when its chance of saving a pass is more than the
// share of a pass that it costs. draft/replay models the time of each budget.
func DraftBudget(isa kernel.ISA) draft.Budget {
	switch isa {
	case kernel.AVX512:
		return draft.Budget{Nodes: 14, MinChance: 0.3}
	case kernel.AVX2, kernel.AVXVNNI:
		return draft.Budget{Nodes: 14, MinChance: 0.45}
	}
	return draft.Budget{} // stock kernels charge a whole pass for each token
}
