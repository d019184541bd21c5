/-! A move leaves one position. -/

abbrev Out := Pos
def parts (o : Out) : List Pos := [o]
def each (Q : Pos → Prop) (o : Out) : Prop := Q o
theorem each_iff : each Q o ↔ ∀ q ∈ parts o, Q q := by simp [each, parts]
def worth (g : Pos → Nat) (o : Out) : Nat := g o
theorem worth_congr (h : ∀ q ∈ parts o, f q = g q) : worth f o = worth g o := h o (by simp [parts])
/-- What is left has the value `v`, if `R` gives the values. -/
def Total (R : Pos → Int → Prop) (o : Out) (v : Int) : Prop := R o v
theorem total_iff {g : Pos → Nat} (h : ∀ q ∈ parts o, ∀ v : Int, R q v ↔ g q = v) (v : Int) :
    Total R o v ↔ worth g o = v :=
  h o (by simp [parts]) v
