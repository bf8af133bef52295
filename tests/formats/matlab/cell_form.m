function [Y,Xf] = f(X,~)
c = iscell(X); if ~c, X = {X}; end;
T = size(X,2);
if ~isempty(X), Q = size(X{1},2); else Q = 0; end
Y = cell(2,T);
for t=1:T
    a1 = repmat(1,1,Q) + [1 2]*X{1,t} + 10*X{2,t};
    Y{1,t} = 2*a1 + 100*X{2,t};
    Y{2,t} = a1;
end
Xf = cell(2,0);
if ~c, Y = cell2mat(Y); end
