@"<b>&amp;\22'\5CN]]>{|}\0A\FF\C3\A9" = global i32 0

define void @"</script><img src=x onerror=alert(1)>\22 id=\22\5C"(i32 %v) !dbg !3 {
  #dbg_value(i32 %v, !5, !DIExpression(), !6)
  store i32 %v, ptr @"<b>&amp;\22'\5CN]]>{|}\0A\FF\C3\A9", !dbg !6
  call void @"a : b {\22 writes(<i>\5CG"(), !dbg !6
  call void @_ZN2ns3runIiEEvv(), !dbg !6
  ret void
}

declare void @"a : b {\22 writes(<i>\5CG"()
declare void @_ZN2ns3runIiEEvv()

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "one.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 1, type: !4, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "<!--&#60;\00", scope: !3, file: !2, line: 1)
!6 = !DILocation(line: 2, scope: !7)
!7 = !DILexicalBlockFile(scope: !3, file: !8, discriminator: 0)
!8 = !DIFile(filename: "<svg onload=alert(2)>.h", directory: "/")
