/-! Grundy values are unique, exist where play ends, and say who wins. -/

def value (p : Pos) : Nat := Classical.epsilon (Grundy p)
theorem G_eq : G p = value p := rfl
def Mex (g : Pos → Nat) (p : Pos) (v : Nat) : Prop := ¬Leads g p v ∧ ∀ u < v, Leads g p u
theorem Mex.unique (h : Mex g p u) (k : Mex g p v) : u = v := by
  have := h.2 v; have := k.2 u; have := h.1; have := k.1; grind
theorem Mex.congr (h : Mex f p v) (e : ∀ q, Child q p → f q = g q) : Mex g p v := by
  have leads u : Leads f p u ↔ Leads g p u := by
    rw [leads_iff, leads_iff]
    exact or_congr_left (exists_congr fun o => and_congr_right fun m => by
      rw [worth_congr fun q hq => e q (child_iff.2 ⟨o, m, hq⟩)])
  simpa only [Mex, leads] using h
theorem Grundy.unique (h : Grundy p u) (k : Grundy p v) : u = v := by
  induction h generalizing v with | mex f _ no yes ih =>
  obtain ⟨g, below, no', yes'⟩ := k
  exact (Mex.congr ⟨no, yes⟩ fun q c => ih q c (below q c)).unique ⟨no', yes'⟩
theorem Grundy.value_eq (h : Grundy p v) : value p = v := (Classical.epsilon_spec (p := Grundy p) ⟨v, h⟩).unique h
theorem Grundy.step (h : Grundy p v) : (∀ q, Child q p → Grundy q (value q)) ∧ Mex value p v :=
  have ⟨_, below, no, yes⟩ := h
  ⟨fun q c => (below q c).value_eq ▸ below q c, Mex.congr ⟨no, yes⟩ fun q c => (below q c).value_eq.symm⟩
theorem Grundy.outcome (h : Grundy p v) (hp : Position p) : (P p ↔ v = 0) ∧ (N p ↔ ¬v = 0) := by
  have acc : Acc Child p := by clear hp; induction h with | mex _ _ _ _ ih => exact ⟨_, ih⟩
  have e := h.value_eq
  exact e ▸ Game.outcome value (fun p => Grundy p (value p)) acc (fun _ h => h.step) (e ▸ h) hp

theorem grundy_of (g : Pos → Nat) (I : Pos → Prop) (acc : Acc Child p)
    (h : ∀ p, I p → (∀ q, Child q p → I q) ∧ Mex g p (g p)) (hi : I p) : Grundy p (g p) := by
  induction acc with | intro p _ ih =>
  exact have ⟨inside, no, yes⟩ := h p hi; ⟨g, fun q c => ih q c (inside q c), no, yes⟩
theorem grundy_outside (h : ¬Position p) : Grundy p 0 :=
  ⟨value, fun _ c => have ⟨_, m, _⟩ := child_iff.1 c; absurd m.source h,
    fun l => (leads_iff.1 l).elim (fun ⟨_, m, _⟩ => h m.source) (h ·.2.1), nofun⟩
theorem grundy_value (ends : WellFounded Child) (p) : Grundy p (value p) := by
  induction p using ends.induction with | h p ih =>
  obtain ⟨top, bound⟩ := (lists p).bounded (worth value)
  have least n : (∀ u < n, Leads value p u) ∨ ∃ v, Mex value p v := by
    induction n with
    | zero => exact .inl nofun
    | succ n ih =>
      refine ih.elim (fun all => ?_) .inr
      by_cases l : Leads value p n
      · exact .inl (Nat.forall_lt_succ_right.2 ⟨all, l⟩)
      · exact .inr ⟨n, l, all⟩
  obtain all | ⟨v, no, yes⟩ := least (top + 2)
  · obtain ⟨o, m, _⟩ | ⟨_, _⟩ := leads_iff.1 (all (top + 1) (by omega))
    · have := bound o (move_iff.1 m).2.2.1; omega
    · omega
  · have h : Grundy p v := ⟨value, ih, no, yes⟩
    exact h.value_eq ▸ h

/-- `Mex`, in terms of the rules. -/
def Obeys (g : Pos → Nat) (p : Pos) : Prop :=
  ¬(Offers (fun o => Nat.beq (worth g o) (g p)) p ∨ Last p ∧ g p = 0) ∧
    ∀ u < g p, Offers (fun o => Nat.beq (worth g o) u) p ∨ Last p ∧ u = 0
theorem leads_at (hp : Position p) : Leads g p u ↔ Offers (worth g · = u) p ∨ Last p ∧ u = 0 := by
  rw [leads_iff, offers_iff hp, and_iff_right hp, and_comm]
theorem Obeys.mex (h : Obeys g p) (hp : Position p) : Mex g p (g p) := by
  simpa only [Obeys, Nat.beq_eq, Mex, leads_at hp] using h
