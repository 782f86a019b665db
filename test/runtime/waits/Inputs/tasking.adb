--  Holder keeps a protected object, or a task, busy. Victim waits for it.

with Ada.Command_Line;
with Interfaces.C;

procedure Tasking is
   Kind : constant String := Ada.Command_Line.Argument (1);
   Done : Boolean := False with Atomic;

   procedure Sleep (Microseconds : Interfaces.C.unsigned)
     with Import, Convention => C, External_Name => "usleep";

   protected type Store is
      procedure Use_For (Time : Interfaces.C.unsigned);
   end Store;

   protected type Gate is
      entry Use_For (Time : Interfaces.C.unsigned);
   private
      Is_Open : Boolean := True;
   end Gate;

   protected body Store is
      procedure Use_For (Time : Interfaces.C.unsigned) is
      begin
         Sleep (Time);
      end Use_For;
   end Store;

   protected body Gate is
      entry Use_For (Time : Interfaces.C.unsigned) when Is_Open is
      begin
         Sleep (Time);
      end Use_For;
   end Gate;

   Shared, Spare : Store;
   Door : Gate;

   task Server is
      entry Ask;
   end Server;

   procedure Take (Time : Interfaces.C.unsigned) with No_Inline is
   begin
      if Kind = "protected" then
         Shared.Use_For (Time);
      elsif Kind = "entry" then
         Door.Use_For (Time);
      else
         Sleep (Time);
      end if;
   end Take;

   procedure Holder with No_Inline is
   begin
      Take (10_000);
   end Holder;

   procedure Bystander with No_Inline is
   begin
      Spare.Use_For (10_000);
   end Bystander;

   procedure Victim with No_Inline is
   begin
      if Kind = "rendezvous" then
         Server.Ask;
      else
         Take (0);
      end if;
   end Victim;

   task body Server is
   begin
      loop
         select
            accept Ask do
               Holder;
            end Ask;
         or
            terminate;
         end select;
      end loop;
   end Server;

   task type Worker (Role : Natural);
   task body Worker is
   begin
      while not Done loop
         if Role = 0 and Kind /= "rendezvous" then
            Holder;
         elsif Role = 1 then
            Bystander;
         else
            Victim;
         end if;
         delay 0.001;
      end loop;
   end Worker;

   First : Worker (0);
   Second : Worker (1);
   Others_Of_Them : array (1 .. 3) of Worker (2);
begin
   delay 0.6;
   Done := True;
end Tasking;
