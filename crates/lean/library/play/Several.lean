/-! A move leaves any number of positions. -/

abbrev Out := List Pos
def parts (o : Out) : List Pos := o
def each (Q : Pos → Prop) : Out → Prop
  | [] => True
  | q :: qs => Q q ∧ each Q qs
theorem each_iff : each Q o ↔ ∀ q ∈ parts o, Q q := by induction o <;> simp_all [each, parts]
def worth (g : Pos → Nat) : Out → Nat
  | [] => 0
  | q :: qs => Nat.xor (g q) (worth g qs)
theorem worth_congr (h : ∀ q ∈ parts o, f q = g q) : worth f o = worth g o := by
  induction o <;> simp_all [worth, parts]
/-- What is left has the value `v`, if `R` gives the values. -/
def Total (R : Pos → Int → Prop) : Out → Int → Prop
  | [], v => 0 = v
  | [q], v => R q v
  | q :: r :: qs, v => ∃ x, R q x ∧ ∃ y, Total R (r :: qs) y ∧ nimSum x y = v
theorem total_iff {g : Pos → Nat} (h : ∀ q ∈ parts o, ∀ v : Int, R q v ↔ g q = v) (v : Int) :
    Total R o v ↔ worth g o = v := by
  fun_induction Total R o v <;> simp_all [parts, worth, nimSum]
