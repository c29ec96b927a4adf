target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%"struct.std::pair.45" = type <{ %"class.memopt::detail::table_iterator", i8, [7 x i8] }>
%"class.memopt::detail::table_iterator" = type { ptr, i64 }
%"class.memopt::unordered_map" = type { %"class.memopt::detail::flat_map" }
%"class.memopt::detail::flat_map" = type { %"class.memopt::detail::flat_table" }
%"class.memopt::detail::flat_table" = type { %"class.memopt::detail::container.0" }
%"class.memopt::detail::container.0" = type { %struct.memopt_storage }
%struct.memopt_storage = type { ptr, i64, i64 }
%"class.memopt::detail::table_iterator.12" = type { ptr, i64 }
%"struct.std::pair.16" = type <{ %"class.memopt::detail::table_iterator.18", i8, [7 x i8] }>
%"class.memopt::detail::table_iterator.18" = type { ptr, i64 }
%"class.memopt::vector.8" = type { %"class.memopt::detail::flat_vector.9" }
%"class.memopt::detail::flat_vector.9" = type { %"class.memopt::detail::container.10" }
%"class.memopt::detail::container.10" = type { %struct.memopt_storage }
%struct.R = type { i64, i64, i32, i32, i64, i64 }

$_ZNSt4pairIN6memopt6detail14table_iteratorINS1_15map_descriptionImmSt4hashImESt8equal_toImEEES_IKmmEEEbEC2IRSB_RbQcl16_S_constructibleITL0__TL0_0_EEEEOT_OT0_ = comdat any

declare void @llvm.lifetime.start.p0(ptr captures(none)) #0

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

define internal i64 @_ZL3t13v() personality ptr @__gxx_personality_v0 {
  invoke void null(ptr poison)
          to label %1 unwind label %7

1:                                                ; preds = %0
  invoke void null(ptr poison)
          to label %2 unwind label %9

2:                                                ; preds = %1
  invoke void null(ptr poison)
          to label %3 unwind label %11

3:                                                ; preds = %2
  invoke void null(ptr poison)
          to label %4 unwind label %13

4:                                                ; preds = %3
  br label %5

5:                                                ; preds = %43, %4
  br i1 false, label %15, label %6

6:                                                ; preds = %5
  br label %47

7:                                                ; preds = %0
  %8 = landingpad { ptr, i32 }
          cleanup
  br label %66

9:                                                ; preds = %1
  %10 = landingpad { ptr, i32 }
          cleanup
  br label %65

11:                                               ; preds = %2
  %12 = landingpad { ptr, i32 }
          cleanup
  br label %64

13:                                               ; preds = %3
  %14 = landingpad { ptr, i32 }
          cleanup
  br label %63

15:                                               ; preds = %5
  invoke void null(ptr poison)
          to label %16 unwind label %21

16:                                               ; preds = %15
  invoke void null(ptr poison)
          to label %17 unwind label %23

17:                                               ; preds = %16
  br i1 false, label %18, label %28

18:                                               ; preds = %17
  br label %19

19:                                               ; preds = %26, %18
  br i1 false, label %25, label %20

20:                                               ; preds = %19
  br label %27

21:                                               ; preds = %15
  %22 = landingpad { ptr, i32 }
          cleanup
  br label %46

23:                                               ; preds = %16
  %24 = landingpad { ptr, i32 }
          cleanup
  br label %45

25:                                               ; preds = %19
  br label %26

26:                                               ; preds = %25
  br label %19

27:                                               ; preds = %20
  br label %28

28:                                               ; preds = %27, %17
  invoke void null(ptr sret(%"struct.std::pair.45") poison, ptr poison, ptr poison, ptr poison)
          to label %29 unwind label %33

29:                                               ; preds = %28
  br i1 false, label %30, label %37

30:                                               ; preds = %29
  %31 = invoke ptr null(ptr poison, ptr poison)
          to label %32 unwind label %35

32:                                               ; preds = %30
  br label %37

33:                                               ; preds = %28
  %34 = landingpad { ptr, i32 }
          cleanup
  br label %44

35:                                               ; preds = %30
  %36 = landingpad { ptr, i32 }
          cleanup
  br label %44

37:                                               ; preds = %32, %29
  br i1 false, label %38, label %42

38:                                               ; preds = %37
  invoke void null(ptr null, ptr poison)
          to label %39 unwind label %40

39:                                               ; preds = %38
  br label %42

40:                                               ; preds = %38
  %41 = landingpad { ptr, i32 }
          cleanup
  br label %44

42:                                               ; preds = %39, %37
  br label %43

43:                                               ; preds = %42
  br label %5

44:                                               ; preds = %40, %35, %33
  br label %45

45:                                               ; preds = %44, %23
  br label %46

46:                                               ; preds = %45, %21
  br label %63

47:                                               ; preds = %6
  br label %48

48:                                               ; preds = %51, %47
  br i1 false, label %50, label %49

49:                                               ; preds = %48
  br label %52

50:                                               ; preds = %48
  br label %51

51:                                               ; preds = %50
  br label %48

52:                                               ; preds = %49
  br label %53

53:                                               ; preds = %61, %52
  br i1 false, label %55, label %54

54:                                               ; preds = %53
  br label %62

55:                                               ; preds = %53
  br label %56

56:                                               ; preds = %59, %55
  br i1 false, label %58, label %57

57:                                               ; preds = %56
  br label %60

58:                                               ; preds = %56
  br label %59

59:                                               ; preds = %58
  br label %56

60:                                               ; preds = %57
  br label %61

61:                                               ; preds = %60
  br label %53

62:                                               ; preds = %54
  ret i64 0

63:                                               ; preds = %46, %13
  br label %64

64:                                               ; preds = %63, %11
  br label %65

65:                                               ; preds = %64, %9
  br label %66

66:                                               ; preds = %65, %7
  br label %67

67:                                               ; preds = %66
  resume { ptr, i32 } zeroinitializer
}

declare i32 @__gxx_personality_v0(...)

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

declare dso_local void @_ZN6memopt6detail4makeINS_13unordered_mapImmSt4hashImESt8equal_toImEEEJEEET_DpOT0_(ptr sret(%"class.memopt::unordered_map"))

define internal i64 @_ZL4f1_1RN6memopt13unordered_mapImNS_6vectorImEESt4hashImESt8equal_toImEEEmmRm(ptr %0, i64 %1, i64 %2, ptr %3) {
  %5 = alloca %"class.memopt::detail::table_iterator.12", align 8
  br label %6

6:                                                ; preds = %11, %4
  br i1 false, label %8, label %7

7:                                                ; preds = %6
  br label %12

8:                                                ; preds = %6
  br i1 false, label %9, label %10

9:                                                ; preds = %8
  br label %11

10:                                               ; preds = %8
  br label %11

11:                                               ; preds = %10, %9
  br label %6

12:                                               ; preds = %7
  ret i64 0
}

declare dso_local void @_ZN6memopt6detail8flat_setImSt4hashImESt8equal_toImEE6insertERKm(ptr sret(%"struct.std::pair.16"), ptr, ptr) align 2

declare dso_local void @_ZN6memopt6detail4makeINS_6vectorImEEJEEET_DpOT0_(ptr sret(%"class.memopt::vector.8"))

declare dso_local void @_ZN6memopt6detail4makeI1RJEEET_DpOT0_(ptr sret(%struct.R))

declare dso_local void @_ZN6memopt6detail9insertionINS0_14table_iteratorINS0_15map_descriptionImmSt4hashImESt8equal_toImEEESt4pairIKmmEEEEES9_IT_bESD_b(ptr sret(%"struct.std::pair.45"), ptr, i64, i1)

define linkonce_odr dso_local void @_ZNSt4pairIN6memopt6detail14table_iteratorINS1_15map_descriptionImmSt4hashImESt8equal_toImEEES_IKmmEEEbEC2IRSB_RbQcl16_S_constructibleITL0__TL0_0_EEEEOT_OT0_(ptr %0, ptr %1, ptr %2) unnamed_addr comdat align 2 {
  %4 = load ptr, ptr poison, align 8
  %5 = getelementptr inbounds nuw %"struct.std::pair.45", ptr %4, i32 0, i32 0
  ret void
}

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
