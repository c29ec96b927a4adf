; opt fails if it cannot parse the pipeline that it has printed.
; DEFINE: %{print} = opt -load-pass-plugin %build/lib/libMemOptPasses.so %s -disable-output -print-pipeline-passes
; RUN: %{print} -passes='default<O2>' | FileCheck %s
; RUN: %{print} -passes='thinlto<O2>' | FileCheck %s
; RUN: %{print} -passes='lto<O2>' | FileCheck %s
; CHECK: mem-optimize,always-inline,function(mem-unswitch-slots)
