memopt_tablegen(Instrument.td Instrument.h.inc -gen-pass-decls -name MemInstrument)
memopt_reference(Instrument.td MemInstrument.md -gen-pass-doc)
