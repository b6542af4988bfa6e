# Read at the top of llama.cpp's own project. The Python package forces this option on, whatever the command line says,
# and then installs nothing that it builds.
set(LLAMA_BUILD_COMMON OFF)
