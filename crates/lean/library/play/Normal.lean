/-- Having no move wins. -/
def Last (_ : Pos) : Prop := False
theorem P_iff : P p ↔ Position p ∧ ¬Last p ∧ ∀ q, Move p q → N q :=
  ⟨fun ⟨h, g⟩ => ⟨h, id, g⟩, fun ⟨h, _, g⟩ => ⟨h, g⟩⟩
theorem N_iff : N p ↔ Position p ∧ Last p ∨ ∃ q, Move p q ∧ P q :=
  ⟨fun ⟨h, g⟩ => .inr ⟨_, h, g⟩, fun | .inr ⟨_, h, g⟩ => ⟨h, g⟩⟩
theorem leads_iff : Leads g p v ↔ (∃ o, Move p o ∧ worth g o = v) ∨ v = 0 ∧ Position p ∧ Last p := by
  simp [Leads, Last, worth]
