# Writes a source file that holds the hash of PLUGIN to OUTPUT.
file(SHA256 ${PLUGIN} hash)
file(WRITE ${OUTPUT} "extern const char memoptPluginHash[] = \"${hash}\";\n")
