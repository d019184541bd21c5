/-- Some move from the position leaves what meets `Q`. -/
def Offers (Q : Out → Prop) (p : Pos) : Prop := ¬Ends p ∧ Reaches (fun o => each Position o ∧ Q o) p
theorem offers_iff (h : Position p) : Offers Q p ↔ ∃ o, Move p o ∧ Q o := by
  simp only [Offers, ← (lists p).pull, move_iff, h, true_and, and_assoc, exists_and_left]
theorem Move.source (h : Move p o) : Position p := (move_iff.1 h).1
theorem Move.parts (h : Move p o) : ∀ q ∈ parts o, Position q := each_iff.1 (move_iff.1 h).2.2.2

/-- The ranks fall in lexicographic order, where a negative one counts as 0. -/
def Falls (q p : Pos) : List (Pos → Int) → Prop
  | [] => False
  | f :: fs => f q < f p ∧ 0 < f p ∨ Falls q p fs ∧ (f q ≤ f p ∨ f q ≤ 0)
theorem falls_founded : ∀ fs, WellFounded (Falls · · fs)
  | [] => ⟨fun _ => ⟨_, nofun⟩⟩
  | f :: fs => ⟨fun p => by
    suffices ∀ n : Nat, ∀ p, f p ≤ n → Acc (Falls · · (f :: fs)) p from this (f p).toNat p (by omega)
    intro n p
    induction n using Nat.strongRecOn generalizing p with | ind n outer =>
    induction p using (falls_founded fs).induction with | h p inner =>
    exact fun _ => ⟨_, fun q h => h.elim (fun _ => outer (n - 1) (by omega) q (by omega))
      fun ⟨h, _⟩ => inner q h (by omega)⟩⟩
def Descends (fs : List (Pos → Int)) : Prop :=
  Always fun p => Position p → ¬Offers (fun o => ¬each (Falls · p fs) o) p
theorem Descends.ends (h : Descends fs) : WellFounded Child :=
  Subrelation.wf (fun c => by
    obtain ⟨o, m, hq⟩ := child_iff.1 c
    exact each_iff.1 (Classical.not_not.1 fun n => h.at _ m.source ((offers_iff m.source).2 ⟨o, m, n⟩)) _ hq)
    (falls_founded fs)
