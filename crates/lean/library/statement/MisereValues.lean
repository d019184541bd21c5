/-- Some move leads to the value `v`, if `g` gives the values. Having no move counts as leading to 0. -/
def Leads (g : Pos → Nat) (p : Pos) (v : Nat) : Prop :=
  (∃ q, Move p q ∧ g q = v) ∨ (v = 0 ∧ Position p ∧ ¬∃ q, Move p q)
