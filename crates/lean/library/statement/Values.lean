/-- The Grundy value is the least that no move leads to. -/
inductive Grundy : Pos → Nat → Prop
  | mex {p v} (g : Pos → Nat) : (∀ q, Child q p → Grundy q (g q)) → ¬Leads g p v → (∀ u < v, Leads g p u) → Grundy p v
noncomputable def G (p : Pos) : Int := (Classical.epsilon (Grundy p) : Nat)
