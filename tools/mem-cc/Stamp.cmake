# Writes a source file that holds the hashes of PLUGIN and FRONTEND to OUTPUT.
file(SHA256 ${PLUGIN} hash)
file(SHA256 ${FRONTEND} frontend)
file(WRITE ${OUTPUT} "extern const char memoptPluginHash[] = \"${hash}${frontend}\";\n")
