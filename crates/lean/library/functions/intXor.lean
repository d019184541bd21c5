/-- The same on two's complement. -/
noncomputable def intXor (a b : Int) : Int :=
  if a < 0 then (if b < 0 then nimSum (-1 - a) (-1 - b) else -1 - nimSum (-1 - a) b)
  else if b < 0 then -1 - nimSum a (-1 - b) else nimSum a b
