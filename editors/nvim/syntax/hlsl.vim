" Neovim has no syntax for HLSL. It is near enough to C.
if exists("b:current_syntax")
  finish
endif
runtime! syntax/c.vim

syntax match Type "\v<(bool|u?int|half|float|double|min16(float|u?int))([1-4](x[1-4])?)?>"
syntax match Type "\v<(RW)?(Texture\w+|\w*Buffer)>|<Sampler(Comparison)?State>"
syntax keyword StorageClass cbuffer groupshared uniform in out inout nointerpolation precise row_major column_major
syntax keyword Statement discard
syntax match Constant "\<SV_\w\+"

let b:current_syntax = "hlsl"
