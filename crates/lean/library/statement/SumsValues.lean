/-- Some move leaves parts whose values have the nim-sum `v`, if `g` gives the values. -/
def Leads (g : Pos → Nat) (p : Pos) (v : Nat) : Prop := ∃ qs, Move p qs ∧ qs.foldr (g · ^^^ ·) 0 = v
