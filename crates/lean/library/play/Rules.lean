/-- `X Q` says that some outcome of the rule `R` meets `Q`, and the rule has finitely many outcomes. -/
structure Lists (R : Out → Prop) (X : (Out → Prop) → Prop) : Prop where
  pull : ∀ Q, (∃ o, R o ∧ Q o) ↔ X Q
  bounded : ∀ f : Out → Nat, ∃ top, ∀ o, R o → f o < top
namespace Lists
theorem none : Lists (fun _ => False) (fun _ => False) := ⟨by simp, by simp⟩
theorem target : Lists (· = t) (· t) := ⟨by simp, fun f => ⟨f t + 1, by simp⟩⟩
theorem guard {c : Prop} (h : Lists R X) : Lists (fun o => c ∧ R o) (fun Q => c ∧ X Q) :=
  ⟨fun Q => by simp [← h.pull, and_assoc], fun f => (h.bounded f).imp fun _ b o r => b o r.2⟩
theorem or (h : Lists R X) (g : Lists T Y) : Lists (fun o => R o ∨ T o) (fun Q => X Q ∨ Y Q) :=
  ⟨fun Q => by simp only [← h.pull, ← g.pull, or_and_right, exists_or], fun f =>
    have ⟨a, ha⟩ := h.bounded f; have ⟨b, hb⟩ := g.bounded f
    ⟨a + b, fun o r => by have := ha o; have := hb o; grind⟩⟩
theorem among {R : Int → Out → Prop} {X : Int → (Out → Prop) → Prop} {ks : List Int} (h : ∀ k, Lists (R k) (X k)) :
    Lists (fun o => ∃ k, k ∈ ks ∧ R k o) (fun Q => ∃ k, k ∈ ks ∧ X k Q) := by
  induction ks with
  | nil => simpa using none
  | cons k ks ih => simpa using (h k).or ih
theorem range {R : Int → Out → Prop} {X : Int → (Out → Prop) → Prop} {low high : Int} (h : ∀ k, Lists (R k) (X k)) :
    Lists (fun o => ∃ k, low ≤ k ∧ k ≤ high ∧ R k o) (fun Q => ∃ k, low ≤ k ∧ k ≤ high ∧ X k Q) := by
  have mem k : k ∈ (List.range (high + 1 - low).toNat).map (fun i : Nat => low + i) ↔ low ≤ k ∧ k ≤ high := by
    simp only [List.mem_map, List.mem_range]
    exact ⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨(k - low).toNat, by omega⟩⟩
  simpa only [mem, and_assoc] using among (ks := (List.range (high + 1 - low).toNat).map fun i : Nat => low + i) h
end Lists

def naturals : List Int → Prop
  | [] => True
  | x :: xs => 0 ≤ x ∧ naturals xs
theorem naturals_iff : naturals xs ↔ ∀ x ∈ xs, 0 ≤ x := by induction xs <;> simp_all [naturals]
