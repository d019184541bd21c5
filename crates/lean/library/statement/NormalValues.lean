/-- Some move leads to the value `v`, if `g` gives the values. -/
def Leads (g : Pos → Nat) (p : Pos) (v : Nat) : Prop := ∃ q, Move p q ∧ g q = v
