/-- A game tree. Its nodes are numbered in the order of their keys. -/
structure Tree where
  size : Nat
  node : Nat → Pos
  /-- The number of a node, if the position is one. -/
  find : Pos → Nat
  values : Nat → Nat
  /-- Every move lowers it. -/
  height : Nat → Nat
def Tree.Has (t : Tree) (p : Pos) : Prop := t.find p < t.size ∧ t.node (t.find p) = p
instance (t : Tree) (p) : Decidable (t.Has p) := inferInstanceAs (Decidable (_ ∧ _))
def Tree.value (t : Tree) (p : Pos) : Nat := t.values (t.find p)
/-- Bisection among rising keys. It need not be proved right, as `Tree.Has` tests what it finds. -/
def bisect (keys : Nat → Nat) (size depth key : Nat) : Nat :=
  Nat.rec (fun i => i) (fun d go i => Nat.rec 0 (fun j _ =>
    Bool.rec (go i) (go j) (both (Nat.blt j size) (Nat.ble (keys j) key))) (Nat.add (Nat.add i (Nat.pow 2 d)) 1))
    (motive := fun _ => Nat → Nat) depth 0
def Tree.Fits (t : Tree) (p : Pos) : Prop := Position p ∧ Obeys t.value p ∧
  ¬Offers (fun o => ¬each (fun q => t.Has q ∧ t.height (t.find q) < t.height (t.find p)) o) p
def Tree.Sound (t : Tree) : Prop := ∀ i : Int, 0 ≤ i → i ≤ t.size - 1 → t.Fits (t.node i.toNat)

theorem Tree.Sound.grundy {t : Tree} (h : t.Sound) (hp : t.Has p) : Position p ∧ Grundy p (t.value p) := by
  have fits p (hp : t.Has p) : t.Fits p := hp.2 ▸ h (t.find p) (by omega) (by have := hp.1; omega)
  refine ⟨(fits p hp).1, ?_⟩
  induction p using (measure fun p => t.height (t.find p)).wf.induction with | h p ih =>
  obtain ⟨position, obeys, closed⟩ := fits p hp
  refine ⟨t.value, fun q c => ?_, (obeys.mex position).1, (obeys.mex position).2⟩
  obtain ⟨o, m, hq⟩ := child_iff.1 c
  have := each_iff.1 (Classical.not_not.1 fun n => closed ((offers_iff position).2 ⟨o, m, n⟩)) q hq
  exact ih q this.2 this.1

/-! Outside the tree these have no value that the kernel could find, so an evaluation that ends has not asked. -/
def Tree.lost (t : Tree) (p : Pos) : Bool :=
  if t.Has p then t.value p == 0 else open Classical in decide (Position p ∧ P p)
def Tree.won (t : Tree) (p : Pos) : Bool :=
  if t.Has p then t.value p != 0 else open Classical in decide (Position p ∧ N p)
def Tree.grundy (t : Tree) (p : Pos) : Int := if t.Has p then t.value p else G p
theorem Tree.Sound.lost {t : Tree} (h : t.Sound) (p) : P p ↔ Position p ∧ t.lost p = true := by
  have := @P.position p; have := fun hp => (h.grundy (p := p) hp).2.outcome; unfold Tree.lost; grind
theorem Tree.Sound.won {t : Tree} (h : t.Sound) (p) : N p ↔ Position p ∧ t.won p = true := by
  have := @N.position p; have := fun hp => (h.grundy (p := p) hp).2.outcome; unfold Tree.won; grind
theorem Tree.Sound.values {t : Tree} (h : t.Sound) (p) : G p = t.grundy p := by
  unfold Tree.grundy; split
  · rw [G_eq, (h.grundy ‹_›).2.value_eq]
  · rfl
