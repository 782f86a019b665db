--  Uses each construct of Shop, and some that can only be local.

with Ada.Streams.Storage.Unbounded;
with Shop.Close;

procedure Main is
   use Shop;

   procedure Poll;
   pragma Import (C, Poll, "io__poll");

   generic
      Step : Integer;
   procedure Advance;

   procedure Advance is
   begin
      Sink := Sink + Step;
   end Advance;

   procedure Skip is new Advance (2);

   task Porter;
   task body Porter is
   begin
      Grüßen;
   end Porter;

   First  : Cashier;
   Stream : aliased Ada.Streams.Storage.Unbounded.Stream_Type;
begin
   Sell (Integer'(1));
   Sell (Price'(1) + 2);
   Sell (Price'(2));
   Sink := Boolean'Pos (Price'(1) < 2);
   Skip;
   First.Pay (1);
   First.Pay (2);
   Till.Open;
   Till.Open;
   Till.Take;
   Sink := Till.Total;
   declare
      Mine : Basket;

      procedure Fill is
      begin
         Mine.Items := Sink;
      end Fill;
   begin
      Fill;
      Basket'Write (Stream'Access, Mine);
   end;
   Poll;
   Close;
end Main;
