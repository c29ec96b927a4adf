// A perceptron with three layers and a residual connection, on tensors. It runs on one batch after
// another, and adds up its outputs.

#each = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>
!batch = tensor<16x64xf32>
!weights = tensor<64x64xf32>
!bias = tensor<64xf32>

func.func private @report(f64)

func.func private @layer(%x: !batch, %w: !weights, %b: !bias) -> !batch {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !batch
  %start = linalg.fill ins(%zero : f32) outs(%empty : !batch) -> !batch
  %product = linalg.matmul ins(%x, %w : !batch, !weights) outs(%start : !batch) -> !batch
  %out = tensor.empty() : !batch
  %y = linalg.generic {indexing_maps = [#each, #column, #each],
                       iterator_types = ["parallel", "parallel"]}
      ins(%product, %b : !batch, !bias) outs(%out : !batch) {
  ^bb0(%p: f32, %bias: f32, %unused: f32):
    %sum = arith.addf %p, %bias : f32
    %active = arith.maximumf %sum, %zero : f32
    linalg.yield %active : f32
  } -> !batch
  return %y : !batch
}

func.func private @pattern(%i: index, %j: index, %seed: index) -> f32 {
  %mixed = affine.apply affine_map<()[i, j, s] -> ((i * 7 + j * 3 + s) mod 17 - 8)>()[%i, %j, %seed]
  %whole = arith.index_cast %mixed : index to i32
  %real = arith.sitofp %whole : i32 to f32
  %scale = arith.constant 0.015625 : f32
  %value = arith.mulf %real, %scale : f32
  return %value : f32
}

func.func private @weights(%seed: index) -> !weights {
  %w = tensor.generate {
  ^bb0(%i: index, %j: index):
    %value = func.call @pattern(%i, %j, %seed) : (index, index, index) -> f32
    tensor.yield %value : f32
  } : !weights
  return %w : !weights
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %batches = arith.constant 4000 : index
  %b = arith.constant dense<0.125> : !bias
  %none = arith.constant dense<0.0> : !batch
  %w0 = call @weights(%c0) : (index) -> !weights
  %w1 = call @weights(%c1) : (index) -> !weights
  %w2 = call @weights(%c2) : (index) -> !weights
  %total = scf.for %n = %c0 to %batches step %c1 iter_args(%sum = %none) -> !batch {
    %x = tensor.generate {
    ^bb0(%i: index, %j: index):
      %value = func.call @pattern(%i, %j, %n) : (index, index, index) -> f32
      tensor.yield %value : f32
    } : !batch
    %h0 = func.call @layer(%x, %w0, %b) : (!batch, !weights, !bias) -> !batch
    %h1 = func.call @layer(%h0, %w1, %b) : (!batch, !weights, !bias) -> !batch
    %empty = tensor.empty() : !batch
    %joined = linalg.add ins(%h0, %h1 : !batch, !batch) outs(%empty : !batch) -> !batch
    %y = func.call @layer(%joined, %w2, %b) : (!batch, !weights, !bias) -> !batch
    %next = linalg.add ins(%sum, %y : !batch, !batch) outs(%sum : !batch) -> !batch
    scf.yield %next : !batch
  }
  %zero = arith.constant dense<0.0> : tensor<f32>
  %all = linalg.reduce { arith.addf } ins(%total : !batch) outs(%zero : tensor<f32>)
      dimensions = [0, 1]
  %narrow = tensor.extract %all[] : tensor<f32>
  %result = arith.extf %narrow : f32 to f64
  call @report(%result) : (f64) -> ()
  %status = arith.constant 0 : i32
  return %status : i32
}
