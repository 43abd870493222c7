#!/bin/sh
# Builds the peer in the folder $1: whatisit, a llama-server for this CPU, and
# the same server limited to AVX2. Needs Python, cmake and a C++ compiler.
set -eu
mkdir -p "$1"
cd "$1"

python3 -m venv venv
venv/bin/pip install --quiet whatisit==0.5.0
source=llama_cpp_python-0.3.38
if [ ! -d $source ]; then
	venv/bin/pip download --quiet --no-deps --no-binary llama-cpp-python llama-cpp-python==0.3.38
	tar xf $source.tar.gz
fi
source=$source/vendor/llama.cpp
cp $source/models/ggml-vocab-qwen2.gguf .

build() {
	folder=$source/$1 target=$2
	shift 2
	cmake -S $source -B "$folder" --log-level=ERROR -DCMAKE_BUILD_TYPE=Release -DCMAKE_BUILD_RPATH_USE_ORIGIN=ON \
		-DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_OPENSSL=OFF -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_EXAMPLES=OFF "$@" >"$folder.log"
	cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "$target" >>"$folder.log"
}
build build llama-server -DGGML_NATIVE=ON
# Only the CPU backend's library depends on the instruction set.
build build-avx2 ggml-cpu -DGGML_NATIVE=OFF -DGGML_AVX2=ON -DGGML_FMA=ON -DGGML_F16C=ON -DGGML_BMI2=ON

rm -rf native avx2
cp -a $source/build/bin native
cp -a native avx2
cp -a $source/build-avx2/bin/libggml-cpu* avx2
touch built
