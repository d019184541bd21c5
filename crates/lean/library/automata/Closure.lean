/-! Numbers are read greedily, the most significant place first. A certificate is a labelled graph that is closed
under every digit that can come next, so what its labels say holds of all numbers. -/

/-- After the digit `a`, the rest of a number is below this. -/
def Numeration.V (S : Numeration) (n : Nat) : Nat := (S.places n).2
namespace Numeration
variable (S : Numeration)
theorem U_zero : S.U 0 = 1 := rfl
theorem V_zero : S.V 0 = S.e := rfl
theorem U_succ (n) : S.U (n + 1) = S.a * S.U n + S.V n := rfl
theorem V_succ (n) : S.V (n + 1) = S.b * S.U n := rfl
theorem V_le (n) : S.V n ≤ S.U n := by
  cases n with
  | zero => exact S.laws.2.1
  | succ n => have := Nat.mul_le_mul_right (S.U n) S.laws.1; rw [U_succ, V_succ]; omega
theorem V_base (h : S.b = 0 ∧ S.e = 0) (n) : S.V n = 0 := by cases n <;> simp [V_zero, V_succ, h]
theorem U_le_succ (n) : S.U n ≤ S.U (n + 1) := by
  have := Nat.le_mul_of_pos_left (n := S.a) (S.U n) (by have := S.laws; omega); rw [U_succ]; omega
theorem U_mono {m n} (h : m ≤ n) : S.U m ≤ S.U n := by
  induction h with
  | refl => exact Nat.le_refl _
  | step _ ih => exact Nat.le_trans ih (S.U_le_succ _)
theorem U_pos (n) : 0 < S.U n := S.U_mono (Nat.zero_le n)
theorem lt_U (x) : x < S.U (2 * x) := by
  induction x with
  | zero => exact S.U_pos 0
  | succ x ih =>
    have := Nat.mul_le_mul_left S.a (S.U_le_succ (2 * x))
    have := Nat.mul_le_mul_right (S.U (2 * x)) S.laws.2.2.1
    show _ < S.a * S.U (2 * x + 1) + S.b * S.U (2 * x)
    grind
theorem rest_lt (x n) : x % S.U n < S.U n := Nat.mod_lt _ (S.U_pos n)
theorem digit {x n} (h : x < S.U (n + 1)) :
    x / S.U n < S.digits ∧ x / S.U n ≤ S.a ∧ (x / S.U n = S.a → x % S.U n < S.V n) := by
  have := Nat.div_add_mod x (S.U n)
  have : x / S.U n < S.a + 1 := (Nat.div_lt_iff_lt_mul (S.U_pos n)).2 (by have := S.V_le n; grind [U_succ])
  have := S.V_base; have := S.laws
  grind [U_succ]
theorem digit_tight {x n} (h : x < S.V (n + 1)) : x / S.U n < S.b := (Nat.div_lt_iff_lt_mul (S.U_pos n)).2 h
end Numeration

/-- The nodes that read one variable. Bit `v` of a mask is set only if the last digit of variable `v` was `a`. -/
structure Layer (α : Type) where
  size : Nat
  mask : Nat → Nat
  label : Nat → α
  succ : Nat → Nat
def Layer.map (f : α → β) (L : Layer α) : Layer β := ⟨L.size, L.mask, fun i => f (L.label i), L.succ⟩

def nextMask (S : Numeration) (v m d : Nat) : Nat :=
  Bool.rec (Nat.xor (Nat.lor m (Nat.pow 2 v)) (Nat.pow 2 v)) (Nat.lor m (Nat.pow 2 v)) (Nat.beq d S.a)
def edges (S : Numeration) (ok : α → Nat → α → Bool) (v : Nat) (L M : Layer α) : Bool :=
  allBelow L.size fun i =>
    allFew (Bool.rec S.b S.digits (Nat.beq (Nat.land (L.mask i) (Nat.pow 2 v)) 0)) fun d =>
      Nat.rec false (fun j _ => Bool.rec false (Bool.rec false (Bool.rec
          (Nat.beq (Nat.land (M.mask j) (nextMask S v (L.mask i) d)) (M.mask j)) true (Nat.beq (M.mask j) 0))
          (ok (L.label i) d (M.label j))) (Nat.ble (Nat.add j 1) M.size))
        (Nat.add (L.succ (Nat.add (Nat.mul i S.digits) d)) 1)
/-- The last variable leads back to the first layer. -/
def around (S : Numeration) (ok : Nat → α → Nat → α → Bool) (first : Layer α) :
    List Nat → Layer α → List (Layer α) → Bool
  | [], _, _ => false
  | [v], L, _ => edges S (ok v) v L first
  | v :: vs, L, rest => edges S (ok v) v L (rest.headD first) && around S ok first vs (rest.headD first) rest.tail
/-- `turn` is applied to a label before each place. -/
def closed (S : Numeration) (turn : α → α) (ok : Nat → α → Nat → α → Bool) (final : α → Bool) (vs : List Nat)
    (first : Layer α) (rest : List (Layer α)) : Bool :=
  decide (vs.Nodup ∧ 0 < first.size ∧ first.mask 0 = 0) && around S ok first vs (first.map turn) rest &&
    allBelow first.size fun i => either (final (first.label i)) (both (Nat.beq S.e 0) (Nat.ble 1 (first.mask i)))

def Chain (ok : Nat → α → Nat → α → Bool) (digit : Nat → Nat) : List Nat → α → α → Prop
  | [], s, t => s = t
  | v :: vs, s, t => ∃ m, ok v s (digit v) m = true ∧ Chain ok digit vs m t

theorem edges_sound {ok : α → Nat → α → Bool} (h : edges S ok v L M = true) (hi : i < L.size) (hd : d < S.digits)
    (hm : (L.mask i).testBit v → d < S.b) : ∃ j < M.size, ok (L.label i) d (M.label j) = true ∧
      ∀ u, (M.mask j).testBit u → if u = v then d = S.a else (L.mask i).testBit u := by
  have := allFew_iff.1 (allBelow_iff.1 h i hi) d (by
    cases e : Nat.beq (Nat.land (L.mask i) (Nat.pow 2 v)) 0
    · obtain ⟨u, hu⟩ := Nat.exists_testBit_of_ne_zero (Nat.ne_of_beq_eq_false e)
      have : (L.mask i &&& 2 ^ v).testBit u := hu
      simp [Nat.testBit_two_pow] at this
      exact hm (this.2 ▸ this.1)
    · exact hd)
  change both _ (both _ (either _ _)) = true at this
  simp only [both_eq, either_eq, Bool.and_eq_true, Bool.or_eq_true, Nat.ble_eq, Nat.beq_eq] at this
  refine ⟨_, this.1, this.2.1, fun u hu => ?_⟩
  rcases this.2.2 with e | e <;> simp only [Nat.add_eq, Nat.mul_eq] at e hu
  · simp [e] at hu
  · rw [← e, nextMask] at hu
    cases c : Nat.beq d S.a <;> simp [c, Nat.testBit_two_pow] at hu
    · grind
    · have := Nat.eq_of_beq_eq_true c; grind

theorem around_sound {ok : Nat → α → Nat → α → Bool} (digit : Nat → Nat) (hd : ∀ v, digit v < S.digits) :
    ∀ vs L rest i, around S ok first vs L rest = true → vs.Nodup → i < L.size →
      (∀ v ∈ vs, (L.mask i).testBit v → digit v < S.b) →
      ∃ j < first.size, Chain ok digit vs (L.label i) (first.label j) ∧
        ∀ u, (first.mask j).testBit u → if u ∈ vs then digit u = S.a else (L.mask i).testBit u
  | [], _, _, _, h, _, _, _ => by simp [around] at h
  | [v], L, _, i, h, _, hi, hm => by
    obtain ⟨j, hj, h1, h2⟩ := edges_sound h hi (hd v) (hm v (by simp))
    exact ⟨j, hj, ⟨_, h1, rfl⟩, by grind⟩
  | v :: w :: vs, L, rest, i, h, hn, hi, hm => by
    simp only [around, Bool.and_eq_true] at h
    obtain ⟨k, hk, h1, h2⟩ := edges_sound h.1 hi (hd v) (hm v (by simp))
    have hn := List.nodup_cons.1 hn
    obtain ⟨j, hj, h3, h4⟩ := around_sound digit hd (w :: vs) _ _ k h.2 hn.2 hk (by grind)
    exact ⟨j, hj, ⟨_, h1, h3⟩, by grind⟩

/-- `I n s ρ` is what the label `s` says of the numbers `ρ`, when `n` places are left. -/
theorem closed_sound {turn : α → α} (h : closed S turn ok final vs first rest = true) (I : Nat → α → (Nat → Nat) → Prop)
    (base : ∀ s, final s = true → I 0 s fun _ => 0)
    (step : ∀ n s t ρ, Chain ok (ρ · / S.U n) vs (turn s) t → I n t (ρ · % S.U n) → I (n + 1) s ρ)
    (n ρ) (hρ : ∀ v, ρ v < S.U n) : I n (first.label 0) ρ := by
  simp only [closed, Bool.and_eq_true, decide_eq_true_eq, allBelow_iff] at h
  obtain ⟨⟨⟨nodup, size, mask⟩, ha⟩, hf⟩ := h
  suffices ∀ i < first.size, (∀ v, (first.mask i).testBit v → v ∈ vs ∧ ρ v < S.V n) → I n (first.label i) ρ from
    this 0 size (by simp [mask])
  induction n generalizing ρ with
  | zero =>
    intro i hi hm
    obtain rfl : ρ = fun _ => 0 := funext fun v => Nat.lt_one_iff.1 (hρ v)
    have := hf i hi
    simp at this
    refine base _ (this.resolve_right fun ⟨e, m⟩ => ?_)
    obtain ⟨v, hv⟩ := Nat.exists_testBit_of_ne_zero (x := first.mask i) (by omega)
    simpa [S.V_zero, e] using (hm v hv).2
  | succ n ih =>
    intro i hi hm
    obtain ⟨j, hj, chain, hb⟩ := around_sound (ρ · / S.U n) (fun v => (S.digit (hρ v)).1) vs _ _ i ha nodup hi
      fun v _ hv => S.digit_tight (hm v hv).2
    refine step n _ _ ρ chain (ih _ (fun _ => S.rest_lt _ _) j hj fun v hv => ?_)
    have := hb v hv
    split at this
    · exact ⟨‹_›, (S.digit (hρ v)).2.2 this⟩
    · exact absurd (hm v this).1 ‹_›
